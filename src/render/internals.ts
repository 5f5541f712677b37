/** Drawing without an element, for the benchmark. It is not a public API. */
export { lensFor } from './camera.ts';
export { Drawable } from './drawable.ts';
export { boundsFor } from './framing.ts';
export { Renderer } from './renderer.ts';
