/** The adapter on a stand-in for `WebGPURenderer`. `test/package` draws with the real renderers. */
import { expect } from 'chai';
import { MeshBasicMaterial, Object3D } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { surfaceArea } from '../../src/geometry/surface.ts';
import { readBuffer } from '../../src/gpu/memory.ts';
import { createClothMesh } from '../../src/three/index.ts';
import { slabs } from '../support/characters.js';
import { device } from '../support/device.js';
import { LEVEL, meanOf, pointsOf } from '../support/meshes.js';
import { HIPS, jsonOf, skirt } from '../support/patterns.js';

const held = new WeakMap();
const renderer = { backend: { device, get: (key) => held.get(key) ?? held.set(key, {}).get(key) } };
const SHEET = { shape: 'sheet', size: 0.3, edgeLength: 0.06 };

/** The triangles that the renderer would draw, in one group of the geometry or in all. */
async function drawnBy({ geometry }, group) {
  const floats = new Float32Array(
    await readBuffer(device, held.get(geometry.attributes.position.data).buffer),
  );
  const { start = 0, count = floats.length / 11 } = geometry.groups[group] ?? {};
  const positions = floats.subarray(11 * start, 11 * (start + count)).filter((_, n) => n % 11 < 3);
  return { positions, indices: Uint32Array.from({ length: count }, (_, i) => i) };
}

/** Runs `work`, and gives the buffers that were made meanwhile, with whether each is still there. */
async function buffersOf(work) {
  const [made, { createBuffer }] = [[], device];
  device.createBuffer = (descriptor) => {
    const buffer = createBuffer.call(device, descriptor);
    const [entry, { destroy }] = [{ label: descriptor.label, isAlive: true }, buffer];
    buffer.destroy = () => ((entry.isAlive = false), destroy.call(buffer));
    made.push(entry);
    return buffer;
  };
  await work().finally(() => delete device.createBuffer);
  return made;
}

describe('cloth-sim/three', () => {
  let mesh;
  afterEach(() => mesh?.dispose());

  it('has an object carry and turn its pin, in the coordinates of the mesh', async () => {
    const object = new Object3D();
    mesh = await createClothMesh(renderer, { ...SHEET, pins: [{ at: 'left', object }] });
    mesh.position.y = 1;
    object.position.set(0.1, 1, 0);
    object.rotation.z = Math.PI / 2;
    await mesh.step(4);
    const { positions, restPositions } = await mesh.cloth.snapshot();
    pointsOf(restPositions).forEach(([x, y], i) => {
      if (x < -0.149)
        expect(Math.hypot(positions[3 * i] - 0.1 + y, positions[3 * i + 1] - x)).to.be.below(1e-4);
    });
    expect(meanOf((await drawnBy(mesh)).positions, 1)).to.be.below(-0.005);
  });

  it('places a collider by an object, and poses it by a skinned mesh', async () => {
    const src = slabs().glb();
    const { scene } = await new GLTFLoader().parseAsync(src.slice().buffer, '');
    const skinnedMesh = scene.getObjectByProperty('isSkinnedMesh', true);
    mesh = await createClothMesh(renderer, {
      ...SHEET,
      rotation: LEVEL,
      position: [0, 0.01, 0],
      colliders: [{ src, object: scene, skinnedMesh }],
    });
    scene.position.z = 0.02;
    scene.getObjectByName('Upper').position.x = 0.4;
    await mesh.step(51);
    const [{ positions }] = (await mesh.cloth.snapshot({ colliders: true })).colliders;
    [0.2, 0.15, 0.02].forEach((x, axis) => expect(meanOf(positions, axis)).to.be.closeTo(x, 1e-3));
  });

  it('follows splits and merges, with each piece in its own material', async () => {
    const pulledBy = (x) => ({
      ...{ gravity: [0, 0, 0], damping: 20 },
      pieces: [
        { ...SHEET, color: 'red', position: [0, 0, 1] },
        {
          ...SHEET,
          color: 'blue',
          stretchLimit: 'none',
          pin: 'left',
          pins: [{ at: 'right', offset: [x, 0, 0] }],
        },
      ],
    });
    mesh = await createClothMesh(renderer, pulledBy(0));
    for (const [x, change] of [
      [0.25, 'splits'],
      [0, 'merges'],
    ]) {
      await mesh.update(pulledBy(x));
      expect((await mesh.step(12))[change]).to.be.above(0);
      expect(surfaceArea(await drawnBy(mesh, 0))).to.be.closeTo(0.09, 1e-5);
      expect(surfaceArea(await drawnBy(mesh))).to.be.closeTo(
        surfaceArea(await mesh.cloth.snapshot()),
        1e-5,
      );
    }
    expect(
      mesh.geometry.groups.map(({ materialIndex }) => mesh.material[materialIndex].color.getHex()),
    ).to.deep.equal([0xff0000, 0x0000ff]);
  });

  it("shows a pattern before and after its join, in the user's material", async () => {
    const material = new MeshBasicMaterial();
    mesh = await createClothMesh(
      renderer,
      { src: jsonOf(skirt()), edgeLength: 0.04, detail: 'smooth', colliders: [HIPS] },
      { material },
    );
    const depth = async () =>
      Math.max(...(await drawnBy(mesh)).positions.filter((_, n) => n % 3 === 2));
    expect(await depth()).to.be.above(0.139);
    expect((await mesh.step(80)).vertices).to.be.below(mesh.cloth.loaded.vertices);
    expect(await depth()).to.be.within(0.1, 0.139);
    await mesh.reset();
    expect([(await depth()) > 0.139, mesh.material]).to.deep.equal([true, material]);
  });

  it('submits a frame before advance returns', async () => {
    mesh = await createClothMesh(renderer, { ...SHEET, floor: 'none', airDensity: 0, damping: 0 });
    mesh.advance(1 / 60);
    expect(meanOf((await drawnBy(mesh)).positions, 1)).to.be.closeTo((-3 * 9.81) / 120 ** 2, 3e-4);
  });

  it('reads back no vertices for the frames of a flag', async () => {
    mesh = await createClothMesh(renderer, { ...SHEET, pin: 'left', wind: [6, 0, 1] });
    await mesh.step(12);
    const before = await drawnBy(mesh);
    const made = await buffersOf(async () => {
      for (let frame = 0; frame < 5; frame++) {
        mesh.advance(1 / 60);
        await mesh.cloth.step(0);
      }
    });
    expect((await drawnBy(mesh)).positions).not.to.deep.equal(before.positions);
    const read = made.flatMap(({ label }) => /^read-back of (.*)/.exec(label)?.[1] ?? []);
    expect([...new Set(read)].sort()).to.deep.equal(['contact control', 'patches']);
  });

  it('leaves no buffer after a hundred rounds of create and dispose', async () => {
    const round = async (n) => {
      const each = await createClothMesh(renderer, {
        ...SHEET,
        edgeLength: 0.15,
        detail: n % 2 ? 'smooth' : 'simulated',
      });
      each.advance(0.01);
      each.dispose();
    };
    await round(1);
    const made = await buffersOf(async () => {
      for (let n = 0; n < 100; n++) await round(n);
      (await createClothMesh(renderer, SHEET)).dispose();
    });
    expect(made).to.have.length.above(1000);
    expect(made.filter(({ isAlive }) => isAlive)).to.deep.equal([]);
  });
});
