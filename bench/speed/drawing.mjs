/** Times the drawing of a scene, as an element would draw it. */
import { boundsFor, Drawable, lensFor, Renderer } from '../../build/drawing.js';
import { spreadOf } from './figures.mjs';

const SIZE = [800, 600];
const FORMAT = 'rgba8unorm';
const FRAMES = 5;

/** The median milliseconds of a frame, after a first in which the driver may compile. */
export async function timeDrawing(device, simulation) {
  const { settings } = simulation;
  const renderer = await Renderer.create(device, FORMAT);
  const drawable = new Drawable(simulation, new AbortController().signal);
  await drawable.prepare(settings, console.warn);
  const bounds = boundsFor(simulation);
  const scene = {
    drawable,
    settings,
    bounds,
    lens: lensFor(bounds, SIZE[0] / SIZE[1]),
    textureAt() {},
  };
  const target = device.createTexture({
    size: SIZE,
    format: FORMAT,
    usage: GPUTextureUsage.RENDER_ATTACHMENT,
  });
  const times = [];
  for (let n = 0; n <= FRAMES; n++) {
    const began = performance.now();
    renderer.draw(target, scene);
    await device.queue.onSubmittedWorkDone();
    times.push(performance.now() - began);
  }
  renderer.destroy();
  target.destroy();
  return spreadOf(times.slice(1)).median;
}
