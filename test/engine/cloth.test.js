/** `createCloth` in Node, as it is bundled. */
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { cwd } from 'node:process';
import { pathToFileURL } from 'node:url';
import { expect } from 'chai';
import { gpu } from '#host';
import { createCloth, requestDevice } from '../../build/engine.js';
import { squareGlb } from '../e2e/embedding-support.mjs';
import { bytesOf, failureOf, SQUARE, utf8, validationErrors } from '../formats/files.js';
import { device } from '../support/device.js';
import { meanOf } from '../support/meshes.js';

const SHEET = { shape: 'sheet', size: 0.1, edgeLength: 0.05 };
const FALLING = { floor: 'none', airDensity: 0, pieces: [SHEET] };
const OBJ = 'v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n';
const FACE = 'f 1/1 2/2 3/3 4/4\n';
const PNG = Uint8Array.from(
  atob(
    'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==',
  ),
  (letter) => letter.charCodeAt(0),
);

/** The JSON of a GLB file, which must be valid. */
async function jsonOf(blob) {
  const bytes = await bytesOf(blob);
  expect(await validationErrors(bytes)).to.deep.equal([]);
  const length = new DataView(bytes.buffer).getUint32(12, true);
  return JSON.parse(new TextDecoder().decode(bytes.subarray(20, 20 + length)));
}

describe('createCloth', () => {
  let folder, cloths, warnings;
  const onWarning = (warning) => warnings.push(warning);
  const codes = () => warnings.map(({ code }) => code);
  const heightOf = async (cloth) => meanOf((await cloth.snapshot()).positions, 1);

  async function create(description, options) {
    cloths.push(await createCloth(device, description, { onWarning, ...options }));
    return cloths.at(-1);
  }

  before(async () => {
    folder = await mkdtemp(join(tmpdir(), 'engine #1 50% '));
    await mkdir(join(folder, 'maps'));
    const files = {
      'a.obj': `mtllib a.mtl\nusemtl print\n${OBJ}${FACE}`,
      'a.mtl': 'newmtl print\nmap_Kd maps/dot.png',
      'maps/dot.png': PNG,
      'maps/dot.gif': 'GIF89a',
    };
    for (const [name, data] of Object.entries(files)) await writeFile(join(folder, name), data);
  });
  after(() => rm(folder, { recursive: true }));
  beforeEach(() => ([cloths, warnings] = [[], []]));
  afterEach(() => cloths.forEach((cloth) => cloth.destroy()));

  it('reports its progress, steps, and goes back to the start', async () => {
    const seen = [];
    const cloth = await create(FALLING, { onProgress: (progress) => seen.push(progress) });
    const fractions = seen.map(({ fraction }) => fraction);
    expect(fractions).to.deep.equal(fractions.toSorted());
    expect(seen.at(-1)).to.deep.equal({ fraction: 1, stage: 'done' });
    const start = await cloth.snapshot();
    expect(cloth.loaded).to.include({ vertices: start.pieces.length, intersections: 0 });
    expect(await cloth.step(4)).to.include({ step: 4, steps: 4 });
    expect(await heightOf(cloth)).to.be.closeTo(-10 * 9.81e-4, 2e-4);
    expect(await cloth.countIntersections()).to.equal(0);
    await cloth.reset();
    expect(await cloth.snapshot()).to.deep.equal(start);
    expect(warnings).to.deep.equal([]);
  });

  it('runs calls in order, each with its arguments as they were', async () => {
    const scene = { ...FALLING, gravity: [0, 0, 0] };
    const cloth = await create(scene);
    const calls = [cloth.step(2), cloth.snapshot()];
    scene.gravity[1] = 100;
    calls.push(cloth.update(scene), failureOf(cloth.step(-1)), cloth.step(), cloth.snapshot());
    scene.gravity[1] = -100;
    const [, still, , refusal, statistics, risen] = await Promise.all(calls);
    expect([still.step, statistics.steps, risen.step]).to.deep.equal([2, 1, 3]);
    expect(meanOf(risen.positions, 1) - meanOf(still.positions, 1)).to.be.closeTo(0.01, 2e-4);
    expect(refusal).to.be.instanceOf(RangeError);
  });

  it('carries unchanged cloth through an update, and loses nothing to one that fails', async () => {
    const cloth = await create(FALLING);
    await cloth.step(3);
    const before = await cloth.snapshot();
    const missing = { ...FALLING, gravity: '0 9 0', collider: join(folder, 'missing.obj') };
    const crowded = { ...FALLING, pieces: [{ ...SHEET, pins: Array(5000).fill({ at: 'top' }) }] };
    const failures = await Promise.all(
      [missing, crowded, {}].map((s) => failureOf(cloth.update(s))),
    );
    expect(failures.map(({ code }) => code)).to.deep.equal(['fetch', 'too-large', 'empty']);
    expect(failures[0].message).to.include('missing.obj');
    expect(await cloth.snapshot()).to.deep.equal(before);

    await cloth.update({ ...FALLING, pieces: [{ ...SHEET, position: [1, 0, 0] }, SHEET] });
    const { positions, step } = await cloth.snapshot();
    expect(cloth.loaded.vertices).to.equal(2 * before.pieces.length);
    expect([positions.slice(before.positions.length), step]).to.deep.equal([before.positions, 3]);
    await cloth.update({ ...FALLING, pieces: [{ ...SHEET, size: 0.2 }] });
    expect((await cloth.snapshot()).step, 'with nothing kept').to.equal(0);
  });

  it('warns once of a slip, and on the console if nobody listens', async () => {
    const cloth = await create({ ...FALLING, wnid: 1 }, { onwarning() {} });
    await cloth.update({ ...FALLING, wnid: 1, wind: [1, 0, 0] });
    expect(codes()).to.deep.equal(['attribute', 'attribute']);
    expect(warnings[0].message).to.include('Did you mean onWarning?');

    const { warn } = console;
    const lines = [];
    console.warn = (line) => lines.push(line);
    await create({ ...FALLING, wnid: 1 }, { onWarning: undefined }).finally(() => {
      console.warn = warn;
    });
    expect(lines).to.deep.equal([`cloth-sim: ${warnings[1].message}`]);
  });

  it('reads a path or a file: URL with its side files, and exports them', async () => {
    const path = join(folder, 'a.obj');
    const pieces = [path, relative(cwd(), path), pathToFileURL(path)].map((src, n) => {
      return { src, position: [0, 0, n] };
    });
    const cloth = await create({ pieces, edgeLength: 'source' });
    expect(cloth.loaded).to.include({ vertices: 12, sourceTriangles: 6 });
    const { images, materials } = await jsonOf(await cloth.export('glb'));
    expect(images[0].mimeType).to.equal('image/png');
    expect(materials.every((each) => each.pbrMetallicRoughness.baseColorTexture)).to.equal(true);
    expect(warnings).to.deep.equal([]);
    expect(await failureOf(create({ src: folder }))).to.include({ code: 'fetch' });
  });

  it('reads the buffer beside a glTF file, but lets no file from elsewhere read the disk', async () => {
    const bin = join(folder, 'b.bin');
    await writeFile(bin, Float32Array.from(SQUARE.slice(0, 9)));
    const gltf = (uri) =>
      JSON.stringify({
        ...{ asset: { version: '2.0' }, scenes: [{ nodes: [0] }], nodes: [{ mesh: 0 }] },
        meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
        accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: 'VEC3' }],
        bufferViews: [{ buffer: 0, byteLength: 36 }],
        buffers: [{ uri, byteLength: 36 }],
      });
    await writeFile(join(folder, 'b.gltf'), gltf('b.bin'));
    const { loaded } = await create({ src: join(folder, 'b.gltf'), edgeLength: 'source' });
    expect(loaded.triangles).to.equal(1);
    const { message } = await failureOf(create({ src: utf8(gltf(pathToFileURL(bin).href)) }));
    expect(message).to.include('Only a file that was read from the disk');
  });

  it('takes bytes, compressed or not, and names those that it cannot read', async () => {
    const padded = utf8(`\0\0${OBJ}${FACE}\0x`).subarray(2, -2);
    const sources = [await squareGlb('draco'), await squareGlb('meshopt'), padded];
    sources.push(padded.slice().buffer, new Blob([padded]));
    const pieces = sources.map((src, n) => ({ src, position: [0, 0, n] }));
    const cloth = await create({ pieces, edgeLength: 'source' });
    expect(cloth.loaded).to.include({ vertices: 20, triangles: 10 });
    const error = await failureOf(create({ src: padded, collider: utf8('v 1 x 0') }));
    expect(error).to.include({ code: 'format' });
    expect(error.message).to.match(/^collider: Line 1/);
  });

  it('takes triangles, welds them, and loads them again only if they differ', async () => {
    const corners = [0, 1, 2, 0, 2, 3];
    const src = {
      positions: corners.flatMap((i) => SQUARE.slice(3 * i, 3 * i + 3)),
      indices: [0, 1, 2, 3, 4, 5],
      uvs: corners.flatMap((i) => [SQUARE[3 * i] / 2, SQUARE[3 * i + 1] / 4]),
    };
    const scene = { src, edgeLength: 'source', color: 'lime' };
    const cloth = await create(scene);
    expect(cloth.loaded).to.include({ vertices: 4, triangles: 2 });
    const text = await (await cloth.export('obj')).text();
    expect(text).to.match(/^vt 0\.50* 0\.250*$/m);
    await cloth.step();
    await cloth.update(structuredClone(scene));
    expect((await cloth.snapshot()).step).to.equal(1);
    src.positions[16] = 2;
    await cloth.update(scene);
    expect(Math.max(...(await cloth.snapshot()).positions)).to.equal(2);
  });

  it('exports a colour and a texture, and warns of a texture that it has to leave out', async () => {
    const pieces = ['dot.png', 'dot.gif', 'gone.png'].map((name, n) => {
      return { ...SHEET, texture: join(folder, 'maps', name), color: 'lime', position: [0, 0, n] };
    });
    const { materials, images } = await jsonOf(await (await create({ pieces })).export('glb'));
    expect(materials[0].pbrMetallicRoughness.baseColorFactor).to.deep.equal([0, 1, 0, 1]);
    expect(images).to.have.length(1);
    expect(codes()).to.deep.equal(['missing-file', 'missing-file']);
  });

  it('is cancelled by its signal at any stage, but not once it has loaded', async () => {
    const reason = new Error('Enough.');
    expect(await failureOf(create(FALLING, { signal: AbortSignal.abort(reason) }))).to.equal(
      reason,
    );
    const scene = { src: join(folder, 'a.obj'), edgeLength: 0.5 };
    for (const stage of ['fetch', 'resample', 'compile', 'done']) {
      const ending = new AbortController();
      const onProgress = (progress) => progress.stage === stage && ending.abort(reason);
      const failure = await failureOf(create(scene, { signal: ending.signal, onProgress }));
      expect(failure, stage).to.equal(reason);
    }
    const ending = new AbortController();
    const cloth = await create(FALLING, { signal: ending.signal });
    ending.abort();
    expect((await cloth.step()).step).to.equal(1);
  });

  it('frees its buffers on destroy, and rejects unfinished and later calls', async () => {
    const live = new Set();
    const { createBuffer } = device;
    device.createBuffer = (descriptor) => {
      const buffer = createBuffer.call(device, descriptor);
      const { destroy } = buffer;
      live.add(buffer);
      return Object.assign(buffer, { destroy: () => live.delete(buffer) && destroy.call(buffer) });
    };
    try {
      const cloth = await create(FALLING);
      await cloth.update({ ...FALLING, colliders: [{ shape: 'box', position: [0, -2, 0] }] });
      const calls = [cloth.step(1e9), cloth.snapshot()];
      await new Promise((resolve) => setTimeout(resolve, 20));
      expect(live.size).to.be.above(20);
      cloth.destroy();
      for (const call of [...calls, cloth.step(), cloth.update(FALLING), cloth.export('glb')]) {
        const message = 'The cloth has been destroyed.';
        expect(await failureOf(call)).to.include({ code: 'empty', message });
      }
      while (live.size > 0) await new Promise((resolve) => setTimeout(resolve, 20));
    } finally {
      delete device.createBuffer;
    }
  });

  it('says when it has no device, or a lost one', async () => {
    const lost = await requestDevice(gpu);
    expect((await failureOf(createCloth(Promise.resolve(lost), FALLING))).code).to.equal(
      'no-webgpu',
    );
    lost.destroy();
    expect((await failureOf(createCloth(lost, FALLING))).code).to.equal('device-lost');
  });
});
