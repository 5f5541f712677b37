/** The engine on devices other than the tests' own. */
import { expect } from 'chai';
import { gpu } from '#host';
import { fitEdges } from '../../src/engine/fit.ts';
import { createCloth, requestDevice, RunningCloth } from '../../src/engine/internals.ts';
import { speedometerOf } from '../../src/engine/speedometer.ts';
import { checked } from '../../src/gpu/device.ts';
import { Recorder } from '../../src/gpu/recorder.ts';
import { makeSheet } from '../../src/mesh/sheet.ts';
import { Drawable } from '../../src/render/drawable.ts';
import { Renderer } from '../../src/render/renderer.ts';
import { DEFAULT_SETTINGS, IDENTITY } from '../../src/scene/scene.ts';
import { failureOf } from '../formats/files.js';
import { device } from '../support/device.js';
import { meanOf, movesBetween } from '../support/meshes.js';

const BALL = { shape: 'sphere', size: 0.2, position: [0, -0.11, 0] };
const sheetOn = (edgeLength) => ({
  pieces: [{ shape: 'sheet', size: 0.3, edgeLength, rotation: [-90, 0, 0] }],
  colliders: [BALL],
});

async function positionsAfter(steps, on, description, use) {
  const cloth = await createCloth(on, description);
  await cloth.step(steps);
  expect(await cloth.countIntersections()).to.equal(0);
  const { positions } = await cloth.snapshot();
  await use?.(RunningCloth.simulationOf(cloth));
  cloth.destroy();
  return positions;
}

/** The tests' device, which reports `limits` while `work` runs. Resolves to the most workgroups of a dispatch. */
async function heldTo(limits, work) {
  const pass = globalThis.GPUComputePassEncoder.prototype;
  const [{ dispatchWorkgroups }, real, all] = [pass, device.limits, {}];
  for (const name in real) all[name] = limits[name] ?? real[name];
  let most = 0;
  Object.defineProperty(device, 'limits', { value: all, configurable: true });
  pass.dispatchWorkgroups = function (groups) {
    most = Math.max(most, groups);
    dispatchWorkgroups.call(this, groups);
  };
  try {
    await work();
    return most;
  } finally {
    Object.defineProperty(device, 'limits', { value: real });
    pass.dispatchWorkgroups = dispatchWorkgroups;
  }
}

describe('a device in compatibility mode', () => {
  it('is taken where there is no other, and flies and draws a flag like any other', async () => {
    const phone = {
      requestAdapter: (options) => (options.featureLevel ? gpu.requestAdapter(options) : null),
    };
    const small = await requestDevice(phone);
    const { maxComputeInvocationsPerWorkgroup, maxUniformBufferBindingSize } = small.limits;
    expect([maxComputeInvocationsPerWorkgroup, maxUniformBufferBindingSize]).to.deep.equal([
      128, 16_384,
    ]);
    const flag = {
      shape: 'sheet',
      size: [0.6, 0.4],
      edgeLength: 0.03,
      pin: 'top',
      wind: [1, 0, 3],
      detail: 'smooth',
      crease: 0.5,
    };
    const draw = async (simulation) => {
      const [drawable, renderer] = [
        new Drawable(simulation, new AbortController().signal),
        await Renderer.create(small, 'rgba8unorm'),
      ];
      const { settings } = simulation;
      await drawable.prepare(settings, expect.fail);
      const usage = GPUTextureUsage.RENDER_ATTACHMENT;
      const target = small.createTexture({ size: [8, 8], format: 'rgba8unorm', usage });
      const bounds = { box: { low: [-1, -1, -1], high: [1, 1, 1] }, floor: -1 };
      const lens = { toScreen: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1], eye: [0, 0, 1] };
      await checked(small, () =>
        renderer.draw(target, { drawable, settings, textureAt() {}, bounds, lens }),
      );
    };
    const positions = await positionsAfter(10, small, flag, draw);
    small.destroy();
    expect(meanOf(positions, 2)).to.be.above(0.005);
    const usual = await positionsAfter(10, device, flag);
    expect(Math.max(...movesBetween(positions, usual))).to.be.below(0.003);
  });
});

describe("a device's limits", () => {
  it('are kept by each dispatch, though the collider contacts are more, and change nothing', async () => {
    let positions;
    const limits = { maxComputeWorkgroupsPerDimension: 8 };
    const most = await heldTo(
      limits,
      async () => (positions = await positionsAfter(15, device, sheetOn(0.03))),
    );
    expect(most).to.be.within(7, 8);
    expect(meanOf(positions, 1)).to.be.within(-0.1, -0.01);
    expect(positions).to.deep.equal(await positionsAfter(15, device, sheetOn(0.03)));
  });

  for (const [limits, edge, cause] of [
    [{ maxComputeWorkgroupsPerDimension: 8 }, 0.02, /edges, and this GPU steps 512 at most/],
    [{ maxStorageBufferBindingSize: 2 ** 20 }, 0.005, /collider contacts need \d+ MiB/],
  ]) {
    it(`refuse a mesh before it is made or prepared, by ${Object.keys(limits)}`, async () => {
      const sheet = sheetOn(edge);
      const { positions, indices } = makeSheet([0.3, 0.3], edge);
      const file = (edgeLength) => ({
        ...sheet,
        pieces: [{ src: { positions, indices }, edgeLength }],
      });
      for (const [scene, wanted, notReached] of [
        [sheet, /sheet with .* would have \d+ vertices, and the limit here is \d+/, 'prepare'],
        [file(edge), /of cloth with .* would have \d+ vertices/, 'prepare'],
        [file('source'), cause, 'compile'],
      ]) {
        const stages = [];
        const onProgress = ({ stage }) => stages.push(stage);
        await heldTo(limits, async () => {
          const { code, message } = await failureOf(createCloth(device, scene, { onProgress }));
          expect(code).to.equal('too-large');
          expect(message).to.match(wanted);
        });
        expect(stages).to.not.include(notReached);
      }
    });
  }

  it('include a watchdog, so that long work goes in several command buffers', () => {
    const submitted = [];
    const createCommandEncoder = () => {
      let groups = 0;
      const pass = { dispatchWorkgroups: (count) => (groups += count), end() {} };
      return { beginComputePass: () => pass, finish: () => groups };
    };
    const recorder = new Recorder({
      createCommandEncoder,
      queue: { submit: ([n]) => submitted.push(n) },
    });
    for (let n = 0; n < 20; n++) recorder.run({ bind() {} }, {}, 2 ** 20);
    recorder.submit();
    expect(submitted.map((groups) => groups / 2 ** 14)).to.deep.equal([8, 8, 4]);
  });
});

describe('edge-length="fit"', () => {
  const flag = { mesh: makeSheet([1.5, 1], 'auto'), transform: IDENTITY, kind: 'sheet' };
  const file = { mesh: makeSheet([1, 1], 0.005), transform: IDENTITY, kind: 'file' };
  const [piece] = DEFAULT_SETTINGS.pieces;
  const edgesAt = (speed, pieces, changes) => {
    const settings = {
      ...DEFAULT_SETTINGS,
      floor: 'none',
      pieces: pieces.map(() => piece),
      ...changes,
    };
    return fitEdges(pieces, settings, async () => speed);
  };

  it('is finer on a faster device, from the coarsest that looks like cloth up to auto', async () => {
    const edges = [];
    for (const speed of [1, 3e7, 3e8, 1e12]) edges.push((await edgesAt(speed, [file]))[0]);
    const trianglesAt = (edge) => 1 / (0.433 * edge ** 2);
    expect(trianglesAt(edges[0])).to.be.closeTo(2000, 1);
    expect(trianglesAt(edges[1])).to.be.within(3 * 2000, 5 * 2000);
    expect(trianglesAt(edges[2])).to.be.above(4 * trianglesAt(edges[1]));
    expect(edges[3]).to.equal(undefined);
    expect(await edgesAt(1e12, [flag])).to.deep.equal([undefined]);
  });

  it('leaves time for a floor, a thickness, and pieces that keep their own edges', async () => {
    const [alone] = await edgesAt(1e8, [file]);
    for (const changes of [{ floor: 0 }, { pieces: [{ ...piece, thickness: 0.001 }] }]) {
      expect((await edgesAt(1e8, [file], changes))[0]).to.be.above(1.15 * alone);
    }
    const [beside, own] = await edgesAt(1e8, [file, { ...file, kind: undefined }]);
    expect(beside).to.be.above(2 * alone);
    expect(own).to.equal(undefined);
  });

  it('measures a device once, and gives a scaled sheet the mesh that its speed allows', async () => {
    const speed = await speedometerOf(device)(Infinity);
    expect(await speedometerOf(device)(Infinity)).to.equal(speed);
    const [edge = 0.0306] = await edgesAt(speed, [flag]);
    const description = {
      shape: 'sheet',
      size: [0.75, 0.5],
      scale: 2,
      edgeLength: 'fit',
      floor: 'none',
    };
    const cloth = await createCloth(device, description);
    expect(cloth.loaded.triangles / (1.5 / (0.433 * edge ** 2))).to.be.closeTo(1, 0.15);
    cloth.destroy();
  });
});
