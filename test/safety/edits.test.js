import { expect } from 'chai';
import { SplitLayout } from '../../src/generated/shaders.ts';
import { addScaled, pointAt, scaled } from '../../src/geometry/vector.ts';
import { readBuffer } from '../../src/gpu/memory.ts';
import { StructArray } from '../../src/gpu/struct.ts';
import { device, readStructs } from '../support/gpu.js';
import { deformed, joined, sheet } from '../support/meshes.js';
import { closeSafeties, EDGE, openSafety, STILL, triangle } from '../support/safety.js';

const NONE = 2 ** 32 - 1;
const GAP_FLOOR = 2e-3 * EDGE;
const stack = (gap) => joined(triangle(STILL), triangle([0.003, 0, gap]));
const middleOf = (positions, a, b) =>
  scaled(addScaled(pointAt(positions, a), pointAt(positions, b), 1), 0.5).map(Math.fround);

/** Proposes to split side 0 of triangle 0, after a collision step. Returns the new vertex, if it is admitted. */
async function trySplit(surface, { slot, proposal, ...options } = {}) {
  const { safety, gpuCloth, move, write, record } = await openSafety(surface, {
    spare: 1,
    ...options,
  });
  const into = slot ?? gpuCloth.slots.vertices - 1;
  const splits = new StructArray(SplitLayout, gpuCloth.slots.triangles);
  for (let t = 0; t < splits.length; t++) splits.set(t, { slot: t === 0 ? into : NONE });
  write('splits', splits.bytes);
  const { after: before } = await move(proposal);
  record((recorder) => safety.admitEdits(recorder, () => {}));
  const { positions } = await safety.read();
  if ((await readStructs(SplitLayout, safety.shared.splits)).get(0, 'slot') === into) {
    return pointAt(positions, into);
  }
  expect(positions).to.deep.equal(before.positions);
}

describe('a split', () => {
  afterEach(closeSafeties);

  it('gets its vertex at the middle of the edge', async () => {
    const surface = stack(5 * GAP_FLOOR);
    expect(await trySplit(surface)).to.deep.equal(
      middleOf(Float32Array.from(surface.positions), 1, 2),
    );
  });

  it('is refused where a guard has under four gap floors', async () => {
    expect(await trySplit(stack(3 * GAP_FLOOR))).to.equal(undefined);
  });

  it('is refused there even if contact sees no need for a collision step', async () => {
    expect(await trySplit(stack(3 * GAP_FLOOR), { proposal: { isDue: false } })).to.equal(
      undefined,
    );
  });

  it('is refused in a triangle that is under four gap floors high', async () => {
    const flattened = (height) => ({ place: ([x, y]) => [x > 0 ? height : 0, y, 0] });
    expect(await trySplit(triangle(STILL), flattened(3 * GAP_FLOOR))).to.equal(undefined);
    expect(await trySplit(triangle(STILL), flattened(5 * GAP_FLOOR))).to.have.length(3);
  });

  it('is refused in a tangle', async () => {
    const upright = deformed(triangle(STILL, EDGE / 2), ([x, y]) => [0.001, y, x]);
    expect(await trySplit(joined(triangle(STILL), upright), { isSuspect: true })).to.equal(
      undefined,
    );
  });

  it('is refused after a move that was rejected', async () => {
    expect(await trySplit(sheet(0.1, 0.1, EDGE), { capacity: { pairs: 0 } })).to.equal(undefined);
  });

  it('is refused a slot that is in use', async () => {
    expect(await trySplit(stack(EDGE), { slot: 4 })).to.equal(undefined);
  });

  it('needs a certificate of the mesh as it is', async () => {
    const { safety, move, record } = await openSafety(triangle(STILL), { spare: 1 });
    const admit = () => record((recorder) => safety.admitEdits(recorder, () => {}));
    expect(admit).to.throw('only after a collision step');
    await move();
    admit();
    expect(admit).to.throw('only after a collision step');
  });
});

describe('a merge', () => {
  afterEach(closeSafeties);

  /** Proposes to take out a vertex that is `height` off the middle of its edge. */
  async function isAdmitted(height) {
    const edit = ({ vertices, triangles }, positions) => {
      positions.set(addScaled(middleOf(positions, 0, 1), [0, 0, height], 1), 9);
      vertices.copy(3, vertices, 0).set(3, { parents: [0, 1] });
      triangles.copy(1, triangles, 0).set(1, { corners: [3, 1, 2] });
      triangles.set(0, { corners: [0, 3, 2] });
    };
    const { safety, move, write, record } = await openSafety(triangle(STILL), { spare: 1, edit });
    write('merges', Uint32Array.of(1));
    await move();
    record((recorder) => safety.admitEdits(recorder, () => {}));
    return new Uint32Array(await readBuffer(device, safety.shared.merges))[0] === 1;
  }

  it('is admitted only at the exact middle of its edge', async () => {
    expect(await isAdmitted(0)).to.equal(true);
    expect(await isAdmitted(1e-9)).to.equal(false);
  });
});

describe('the safe state', () => {
  afterEach(closeSafeties);

  it('has no second writer', async () => {
    const { gpuCloth } = await openSafety(triangle(STILL));
    expect(() => gpuCloth.takeWriter()).to.throw('has a writer already');
  });
});
