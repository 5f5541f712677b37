import { startScene } from '../../bench/scene.mjs';
import { probeFunctionsShader, probeScriptShader } from '../../build/probes.ts';
import * as engine from '../../src/engine/internals.ts';
import { kernelsOf } from '../../src/gpu/kernel.ts';
import { Memory, readBuffer } from '../../src/gpu/memory.ts';
import { Recorder } from '../../src/gpu/recorder.ts';
import { StructArray } from '../../src/gpu/struct.ts';
import { FABRICS } from '../../src/scene/fabrics.ts';
import { DEFAULT_SETTINGS } from '../../src/scene/scene.ts';
import { device } from './device.js';

export { device };

/** For one piece, which is cotton but for `fabric`, and is held still at the selectors `pins`. */
export const settingsWith = ({ fabric, thickness = 'auto', pins = [], ...rest } = {}) => ({
  ...DEFAULT_SETTINGS,
  ...rest,
  pieces: [
    {
      fabric: { ...FABRICS.cotton, ...fabric },
      thickness,
      pins: [{ at: pins, rotation: [0, 0, 0], offset: [0, 0, 0] }],
    },
  ],
});

/** The engine's simulation of one surface. The settings are as above, and the options those of `startScene`. */
export async function simulate(mesh, { fabric, thickness, pins = [], ...rest } = {}, options = {}) {
  const pieces = [{ mesh, fabric, thickness, pins: [{ at: pins }] }];
  return (await startScene(device, { ...rest, pieces }, { ...options, engine })).simulation;
}

/** Takes `steps` steps, shows each state to `watch`, and returns the last. */
export async function run(simulation, steps, watch) {
  for (let n = 0; n < steps; n++) {
    await simulation.advance();
    if (watch) watch(await simulation.snapshot());
  }
  return simulation.snapshot();
}

/**
 * A solver whose targets the test dictates: `script.move(displacementOf)` sets those of the next
 * steps. Where `displacementOf(i)` is undefined, the solver made by `base` has its way.
 */
export function scripted(base) {
  let attachment, gpuCloth;
  return {
    solver(cloth) {
      const probe = kernelsOf(device, probeScriptShader);
      const underneath = base?.(cloth);
      gpuCloth = cloth;
      attachment = cloth.attach(({ vertices }) => ({ script: 16 * vertices }));
      return {
        step(recorder, ...rest) {
          underneath?.step(recorder, ...rest);
          recorder.run(probe.follow, attachment.buffers, cloth.slots.vertices);
        },
      };
    },
    move(displacementOf) {
      const script = new Float32Array(4 * gpuCloth.slots.vertices);
      for (let i = 0; i < gpuCloth.slots.vertices; i++) {
        const displacement = displacementOf(i);
        if (displacement) script.set([...displacement, 1], 4 * i);
      }
      device.queue.writeBuffer(attachment.buffers.script, 0, script);
    },
  };
}

export const readStructs = async (layout, buffer) =>
  new StructArray(layout, await readBuffer(device, buffer));

export const vectorOf = (structs, index, field) =>
  [0, 1, 2].map((k) => structs.get(index, field, k));

/** Runs a kernel of `probe/functions.wgsl` on samples of up to 16 numbers, for 4 numbers each. */
export async function evaluate(name, inputs) {
  const probe = kernelsOf(device, probeFunctionsShader);
  const memory = new Memory(device);
  const packed = new Float32Array(16 * (inputs.length + 64));
  inputs.forEach((input, n) => packed.set(input, 16 * n));
  const samples = memory.storage('samples', packed);
  const recorder = new Recorder(device);
  recorder.run(probe[name], { samples }, inputs.length);
  recorder.submit();
  const results = new Float32Array(await readBuffer(device, samples));
  memory.destroy();
  return inputs.map((_, n) => [...results.subarray(16 * n, 16 * n + 4)]);
}
