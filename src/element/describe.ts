/** Reads a `<cloth-sim>` and its children into the plain data of a scene. */
import { resolveScene } from '../scene/resolve.ts';
import type { ResolvedScene } from '../scene/scene.ts';
import { ClothCollider, ClothPanel, ClothPiece, ClothPin } from './parts.ts';
import { stateOf, type SceneElement } from './scene-element.ts';
import type { SIM } from './tables.ts';

export interface Markup extends ResolvedScene {
  /** What is wrong with the markup as it stands, and is ignored. */
  faults: string[];
  /** The bad values that have been set since it was last read. */
  complaints: string[];
}

export function describe(sim: SceneElement<typeof SIM>): Markup {
  const parts = [
    ...sim.querySelectorAll('cloth-piece, cloth-panel, cloth-pin, cloth-collider'),
  ].filter((part) => part.closest('cloth-sim') === sim);
  const childrenOf = (piece: Element) => {
    const own = parts.filter((part) => part.closest('cloth-piece, cloth-sim') === piece);
    return {
      pins: own.filter((part) => part instanceof ClothPin).map((pin) => stateOf(pin)),
      panels: own.filter((part) => part instanceof ClothPanel).map((panel) => stateOf(panel)),
    };
  };
  const pieces = parts
    .filter((part) => part instanceof ClothPiece)
    .map((piece) => ({ ...stateOf(piece), ...childrenOf(piece) }));
  const colliders = parts
    .filter((part) => part instanceof ClothCollider)
    .map((collider) => ({ ...stateOf(collider), name: collider.id || undefined }));
  // Addresses are resolved here, because the worker has no base address.
  const toUrl = (address: string) =>
    URL.canParse(address, sim.baseURI) ? new URL(address, sim.baseURI).href : address;
  const root = { ...stateOf(sim), ...childrenOf(sim), pieces, colliders };
  const { scene, settings, faults } = resolveScene(root, toUrl);
  return {
    scene,
    settings,
    faults,
    complaints: [sim, ...parts].flatMap(
      (element) => stateOf(element as ClothPin)?.complaints.splice(0) ?? [],
    ),
  };
}
