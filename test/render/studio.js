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

export { hueOf } from '../support/colors.js';

export const [RED, GREEN, BLUE, GREY] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
  [0.3, 0.3, 0.3],
];

export const NEVER = new AbortController().signal;
const SIDE = 64;
/** Unless it is given a `half`, the picture shows this many metres on either side of the origin. */
const HALF = 0.6;
const shared = await Renderer.create(device, 'rgba8unorm');
const simulations = [];

afterEach(() => simulations.splice(0).forEach((simulation) => simulation.destroy()));

/** A metre square that faces the camera. With `material`, it has that in place of `PLAIN`'s values. */
export const square = (material, edge = 0.5) => ({
  ...makeSheet([1, 1], edge),
  palette: material && [{ ...PLAIN, ...material }],
});

async function photograph(scene, { eye = [0, 0, 50], half = HALF, floor, renderer = shared }) {
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
  const texture = device.createTexture({ size: [SIDE, SIDE], format: 'rgba8unorm', usage });
  const buffer = device.createBuffer({
    size: 4 * SIDE * SIDE,
    usage: GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST,
  });
  const toScreen = mat4.multiply(
    mat4.ortho(-half, half, -half, half, 40, 60),
    mat4.lookAt(eye, [0, 0, 0], [0, 1, 0]),
  );
  const bounds = { box: { low: [-0.5, -0.5, -0.5], high: [0.5, 0.5, 0.5] }, floor };
  await checked(device, () =>
    renderer.draw(texture, { ...scene, bounds, lens: { toScreen, eye } }),
  );
  const encoder = device.createCommandEncoder();
  encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow: 4 * SIDE }, [SIDE, SIDE]);
  device.queue.submit([encoder.finish()]);
  const bytes = new Uint8Array(await readBuffer(device, buffer));
  for (const made of [texture, buffer]) made.destroy();

  const pixels = Array.from({ length: SIDE * SIDE }, (_, n) => [...bytes.slice(4 * n, 4 * n + 4)]);
  const index = (metres) => Math.floor((SIDE * (metres + half)) / (2 * half));
  return { pixels, at: (x, y) => pixels[SIDE * index(-y) + index(x)] };
}

/**
 * Each piece has a `mesh`, and may have a transform and a piece's settings. `shoot` resolves to the
 * `pixels`, each [r, g, b, a], and to `at(x, y)`, the one that many metres from the middle. It takes
 * settings, a `look` for all pieces, and their `pictures` as textures by attribute.
 */
export async function setUp(pieces, rest = {}) {
  const placed = pieces.map(({ transform, ...piece }) => ({ ...piece, ...transform }));
  const { simulation } = await startScene(device, { ...rest, pieces: placed }, { engine });
  simulations.push(simulation);
  const drawable = new Drawable(simulation, NEVER);
  const warnings = [];
  const warn = (warning) => warnings.push(warning);
  await drawable.prepare(simulation.settings, warn);
  const shoot = async ({
    color,
    look,
    pictures = {},
    environment,
    eye,
    half,
    floor,
    renderer,
    ...rest
  } = {}) => {
    const named = Object.fromEntries(Object.keys(pictures).map((name) => [name, name]));
    const looks = simulation.settings.pieces.map((own) => ({ ...own, color, ...named, ...look }));
    const settings = { ...simulation.settings, pieces: looks, ...rest };
    await drawable.prepare(settings, warn);
    const scene = { drawable, settings, environment, textureAt: (name) => pictures[name] };
    return photograph(scene, { eye, half, floor, renderer });
  };
  return { simulation, warnings, shoot };
}

export const pictureOf = async (mesh, options) => (await setUp([{ mesh }])).shoot(options);

/** The largest difference between two pixels, or two lists of pixels. */
export function furthest(a, b) {
  const others = b.flat();
  return Math.max(...a.flat().map((value, n) => Math.abs(value - others[n])));
}
