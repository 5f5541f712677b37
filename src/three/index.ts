/** `cloth-sim/three`. */
import type { ClothMesh, ClothMeshOptions, Renderer, ThreeDescription } from './api.ts';
import { SimulatedMesh } from './simulated-mesh.ts';

/** Loads a cloth for that renderer. It rejects with an error that has `code` and `message`. */
export function createClothMesh(
  renderer: Renderer,
  description: ThreeDescription,
  options: ClothMeshOptions = {},
): Promise<ClothMesh> {
  return SimulatedMesh.create(renderer, description, options);
}
