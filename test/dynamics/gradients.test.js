import { expect } from 'chai';
import * as gpu from '../../src/generated/shaders.ts';
import * as v from '../../src/geometry/vector.ts';
import { stretchLimitOf } from '../../src/dynamics/stretch-limit.ts';
import { kernelsOf } from '../../src/gpu/kernel.ts';
import { Recorder } from '../../src/gpu/recorder.ts';
import { StructArray } from '../../src/gpu/struct.ts';
import { device, evaluate, readStructs, simulate, vectorOf } from '../support/gpu.js';
import { deformed, pointsOf, shaken, sheet } from '../support/meshes.js';

/** Uneven and curved, so that rest angles and rest frames all differ. */
const REST = deformed(shaken(sheet(0.08, 0.06, 0.02), 0.003), ([x, y, z]) => [x, y, z + 6 * x * x]);

/** The membrane energy as the docs state it, from the rest shape alone. */
function membraneEnergy(cloth, points, { stretchStiffness: [warp, weft, shear] }) {
  const rest = pointsOf(cloth.positions);
  const thread = (stretch) => (stretch < 1 ? gpu.COMPRESSION : 1) * (stretch - 1) ** 2;
  return pointsOf(cloth.indices).reduce((sum, [a, b, c]) => {
    const normal = v.areaNormal(rest[a], rest[b], rest[c]);
    const across = v.normalize(v.cross([0, 1, 0], normal));
    const along = v.normalize(v.cross(normal, across));
    const image = (direction) => {
      const weight = (from, to) => v.dot(v.cross(from, to), normal) / v.dot(normal, normal);
      const s = weight(direction, v.subtract(rest[c], rest[a]));
      const t = weight(v.subtract(rest[b], rest[a]), direction);
      return v.addScaled(
        v.scaled(v.subtract(points[b], points[a]), s),
        v.subtract(points[c], points[a]),
        t,
      );
    };
    const [u, w] = [image(along), image(across)];
    const density =
      warp * thread(v.length(u)) + weft * thread(v.length(w)) + shear * v.dot(u, w) ** 2;
    return sum + (v.length(normal) * density) / 4;
  }, 0);
}

/** ½ D A tr(S²), with S built as a matrix, and the angle of a lone free edge chosen to cost least. */
function bendingEnergy(cloth, points, { bendStiffness }) {
  const rest = pointsOf(cloth.positions);
  const triangles = pointsOf(cloth.indices);
  const inner = (a, b) => a.reduce((sum, x, n) => sum + x * b[n], 0);
  return triangles.reduce((energy, corners) => {
    const normal = v.areaNormal(...corners.map((i) => rest[i]));
    let shape = Array(9).fill(0);
    const free = [];
    corners.forEach((wing, k) => {
      const [a, b] = [corners[(k + 1) % 3], corners[(k + 2) % 3]];
      const across = v.normalize(v.cross(v.subtract(rest[b], rest[a]), normal));
      const dyad = across.flatMap((x) => across.map((y) => x * y));
      const other = triangles.find((t) => t !== corners && t.includes(a) && t.includes(b));
      if (!other) return free.push(dyad);
      const measure = (p) => {
        const far = p[other.find((i) => i !== a && i !== b)];
        const [n, m] = [v.areaNormal(p[a], p[b], p[wing]), v.areaNormal(p[a], far, p[b])];
        const edge = v.subtract(p[b], p[a]);
        const angle = Math.atan2(v.dot(v.cross(n, m), v.normalize(edge)), v.dot(n, m));
        return { angle, heights: (v.length(n) + v.length(m)) / v.length(edge) };
      };
      const curvature = (2 * (measure(points).angle - measure(rest).angle)) / measure(rest).heights;
      shape = shape.map((x, n) => x + curvature * dyad[n]);
    });
    const relieved = free.length === 1 ? inner(shape, free[0]) ** 2 : 0;
    return energy + (bendStiffness * v.length(normal) * (inner(shape, shape) - relieved)) / 4;
  }, 0);
}

/** The spring that stiffens over the last quarter of the strain that the limit allows. */
function limitEnergy(cloth, points, fabric) {
  const { stretchLimit, limitStiffness } = stretchLimitOf(fabric);
  const [rest, { edges }] = [pointsOf(cloth.positions), cloth.topology];
  const ramp = gpu.LIMIT_RAMP * (stretchLimit - 1);
  let energy = 0;
  for (let e = 0; e < edges.length; e += 2) {
    const [now, before] = [points, rest].map((p) => v.distance(p[edges[e]], p[edges[e + 1]]));
    const over = springEnergy(now / before - stretchLimit + ramp, ramp);
    energy += gpu.EDGE_WIDTH * limitStiffness * before ** 2 * over;
  }
  return energy;
}

const springEnergy = (depth, ramp) =>
  depth < ramp
    ? Math.max(depth, 0) ** 3 / (6 * ramp)
    : ramp ** 2 / 6 + (depth * (depth - ramp)) / 2;

/** The GPU's forces with the cloth standing still at `points`. */
async function assembleAt(points, fabric) {
  const simulation = await simulate(REST, {
    gravity: [0, 0, 0],
    floor: 'none',
    fabric: { stretchLimit: Infinity, ...fabric },
  });
  const { memory, buffers, cloth, slots } = simulation.gpuCloth;
  const motions = new StructArray(gpu.MotionLayout, points.length);
  points.forEach((position, i) => motions.set(i, { position }));
  device.queue.writeBuffer(buffers.motions, 0, motions.bytes);

  const elements = kernelsOf(device, gpu.dynamicsElementsShader);
  const assemble = kernelsOf(device, gpu.dynamicsAssembleShader);
  const system = {
    ...buffers,
    bends: memory.storage('bends', slots.hinges * gpu.BendLayout.size),
    pulls: memory.storage('pulls', slots.hinges * gpu.PullLayout.size),
    blocks: memory.storage('blocks', slots.hinges * gpu.BlocksLayout.size),
    rows: memory.storage('rows', slots.vertices * gpu.RowLayout.size),
    vectors: memory.storage('vectors', slots.vertices * gpu.VectorsLayout.size),
  };
  const recorder = new Recorder(device);
  recorder.run(elements.measureHinges, system, slots.hinges);
  recorder.run(elements.assembleHinges, system, slots.hinges);
  recorder.run(assemble.gatherPulls, system, slots.vertices);
  recorder.submit();
  return {
    cloth,
    fabric: simulation.settings.pieces[0].fabric,
    vectors: await readStructs(gpu.VectorsLayout, system.vectors),
  };
}

const nudged = (points, i, axis, by) => points.with(i, points[i].with(axis, points[i][axis] + by));

describe('gradients match finite differences', () => {
  const terms = {
    'stretch and shear': [membraneEnergy, { stretchStiffness: [300, 120, 50], bendStiffness: 0 }],
    bending: [bendingEnergy, { stretchStiffness: [0, 0, 0], bendStiffness: 1e-4 }],
    'limp hinges': [bendingEnergy, { stretchStiffness: [0, 0, 0], bendStiffness: 1e-6 }],
    'the stretch limit': [
      limitEnergy,
      { stretchStiffness: [0, 0, 0], bendStiffness: 0, stretchLimit: 1.02 },
    ],
  };
  for (const [name, [energyOf, chosen]] of Object.entries(terms)) {
    for (const amount of [0.0005, 0.007]) {
      it(`for ${name}, deformed by up to ${1000 * amount} mm`, async () => {
        const points = pointsOf(Float32Array.from(shaken(REST, amount, 5).positions));
        const { cloth, fabric, vectors } = await assembleAt(points, chosen);
        const h = 1e-8;
        const energy = (i, axis, by) => energyOf(cloth, nudged(points, i, axis, by), fabric);
        const forces = points.map((_, i) =>
          [0, 1, 2].map((axis) => (energy(i, axis, -h) - energy(i, axis, h)) / (2 * h)),
        );
        const largest = Math.max(...forces.map(v.length));
        expect(largest).to.be.above(1e-6);
        forces.forEach((force, i) => {
          expect(v.distance(vectorOf(vectors, i, 'residual'), force)).to.be.below(2e-4 * largest);
        });
      });
    }
  }

  it('for the contact spring', async () => {
    const ramp = 0.001;
    const energy = (depth) => springEnergy(depth, ramp);
    const depths = [-0.5, 0.1, 0.7, 1.5, 20].map((share) => share * ramp);
    const results = await evaluate(
      'spring',
      depths.map((depth) => [depth, ramp]),
    );
    depths.forEach((d, n) => {
      const h = 1e-6;
      expect(results[n][0]).to.be.closeTo((energy(d + h) - energy(d - h)) / (2 * h), 1e-8);
      expect(results[n][1]).to.be.closeTo(
        (energy(d + h) - 2 * energy(d) + energy(d - h)) / h ** 2,
        1e-4,
      );
    });
  });
});
