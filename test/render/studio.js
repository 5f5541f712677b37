/** Draws small scenes with no element, and reads the pixels back. */
import { mat4 } from 'wgpu-matrix';
import { startScene } from '../../bench/scene.mjs';
import * as engine from '../../src/engine/internals.ts';
import { checked } from '../../src/gpu/device.ts';
import { readBuffer } from '../../src/gpu/memory.ts';
import { PLAIN } from '../../src/mesh/material.ts';
import { makeSheet } from '../../src/mesh/sheet.ts';
import { Drawable } from '../../src/render/drawable.ts';
import { Renderer } from '../../src/render/renderer.ts';
import { device } from '../support/device.js';

export const [RED, GREEN, BLUE, GREY] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
  [0.3, 0.3, 0.3],
];

const SIDE = 64;
/** The picture shows this many metres on either side of the origin. */
const HALF = 0.6;
const shared = await Renderer.create(device, 'rgba8unorm');
const simulations = [];

afterEach(() => simulations.splice(0).forEach((simulation) => simulation.destroy()));

/** A metre square that faces the camera. With `material`, it has that in place of `PLAIN`'s values. */
export const square = (material, edge = 0.5) => ({
  ...makeSheet([1, 1], edge),
  palette: material && [{ ...PLAIN, ...material }],
});

async function photograph(drawable, { eye = [0, 0, 50], floor, renderer = shared }) {
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
  const texture = device.createTexture({ size: [SIDE, SIDE], format: 'rgba8unorm', usage });
  const buffer = device.createBuffer({
    size: 4 * SIDE * SIDE,
    usage: GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST,
  });
  const toScreen = mat4.multiply(
    mat4.ortho(-HALF, HALF, -HALF, HALF, 40, 60),
    mat4.lookAt(eye, [0, 0, 0], [0, 1, 0]),
  );
  const bounds = { box: { low: [-0.5, -0.5, -0.5], high: [0.5, 0.5, 0.5] }, floor };
  await checked(device, () =>
    renderer.draw(texture, { drawable, bounds, lens: { toScreen, eye } }),
  );
  const encoder = device.createCommandEncoder();
  encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow: 4 * SIDE }, [SIDE, SIDE]);
  device.queue.submit([encoder.finish()]);
  const bytes = new Uint8Array(await readBuffer(device, buffer));
  for (const made of [texture, buffer]) made.destroy();

  const pixels = Array.from({ length: SIDE * SIDE }, (_, n) => [...bytes.slice(4 * n, 4 * n + 4)]);
  const index = (metres) => Math.floor((SIDE * (metres + HALF)) / (2 * HALF));
  return { pixels, at: (x, y) => pixels[SIDE * index(-y) + index(x)] };
}

/**
 * Each piece has a `mesh`, and may have a transform and a piece's settings. `shoot` resolves to the
 * `pixels`, each [r, g, b, a], and to `at(x, y)`, the one that many metres from the middle.
 */
export async function setUp(pieces, rest = {}) {
  const placed = pieces.map(({ transform, ...piece }) => ({ ...piece, ...transform }));
  const { simulation } = await startScene(device, { ...rest, pieces: placed }, { engine });
  simulations.push(simulation);
  const drawable = new Drawable(simulation);
  const warnings = [];
  await drawable.decode((warning) => warnings.push(warning));
  const shoot = ({ view = 'shaded', color, print, ...camera } = {}) => {
    const looks = simulation.settings.pieces.map((own) => {
      return { ...own, color, texture: print && 'print' };
    });
    const settings = { ...simulation.settings, pieces: looks, view };
    drawable.updateMaterials(settings, new Map([['print', print]]));
    return photograph(drawable, camera);
  };
  return { simulation, warnings, shoot };
}

export const pictureOf = async (mesh, options) => (await setUp([{ mesh }])).shoot(options);

/** The nearest of a few names for a pixel's colour. */
export function hueOf([r, g, b, a]) {
  if (a === 0) return 'clear';
  const most = Math.max(r, g, b);
  const strong = [r, g, b].map((value) => Number(value > 0.72 * most)).join('');
  const names = { 100: 'red', '010': 'green', '001': 'blue', 110: 'yellow', 101: 'purple' };
  return { ...names, '011': 'teal' }[strong] ?? 'grey';
}

/** The largest difference between two pixels, or two lists of pixels. */
export function furthest(a, b) {
  const others = b.flat();
  return Math.max(...a.flat().map((value, n) => Math.abs(value - others[n])));
}
