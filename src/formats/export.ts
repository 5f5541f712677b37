import type { Mesh } from '../mesh/mesh.ts';
import type { Warn } from '../scene/errors.ts';
import type { Settings } from '../scene/scene.ts';
import { runTask } from './optional/run.ts';

/** The pieces of `readDrape` as one file, with the look that they have on the screen. */
export function exportDrape(
  drape: Mesh[],
  settings: Settings,
  format: 'glb' | 'obj',
  signal = new AbortController().signal,
  warn: Warn = () => {},
): Promise<Blob> {
  const looks = settings.pieces.map(({ color, texture }) => ({ color, texture }));
  const listeners = { signal, warn, progress() {} };
  return runTask(format === 'glb' ? 'gltf' : 'obj', 'write', { meshes: drape, looks }, listeners);
}
