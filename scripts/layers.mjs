/**
 * The layers of `src` and `shaders`, from the bottom up. A folder may import only from the layers
 * before its own. `docs/architecture.md` says what each is for.
 */
export const LAYERS = [
  ['generated', 'geometry'],
  ['scene'],
  ['gpu', 'mesh'],
  ['prepare'],
  ['formats'],
  ['state'],
  ['safety'],
  ['dynamics', 'contact'],
  ['remesh'],
  ['engine', 'render'],
  ['element', 'three'],
];

/** The folders that `folder` may import from, itself included. */
export function allowedFor(folder) {
  const layer = LAYERS.findIndex((folders) => folders.includes(folder));
  return [folder, ...LAYERS.slice(0, Math.max(layer, 0)).flat()];
}
