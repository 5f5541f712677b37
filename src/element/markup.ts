/** Markup to scene, without the worker, for `npm run stress`. It is not a public API. */
export { describe } from './describe.ts';
export { PARTS } from './parts.ts';
export { SceneElement } from './scene-element.ts';
export { SIM } from './tables.ts';
