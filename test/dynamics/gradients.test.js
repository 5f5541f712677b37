import { expect } from 'chai';
import * as gpu from '../../src/generated/shaders.ts';
import { compile } from '../../src/gpu/kernel.ts';
import { Recorder } from '../../src/gpu/recorder.ts';
import { StructArray } from '../../src/gpu/struct.ts';
import * as v from '../../src/mesh/vector.ts';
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

function bendingEnergy(cloth, points, { bendStiffness }) {
  const { hinges } = cloth.topology;
  const measure = (positions, h) => {
    const [a, b, c, d] = [...hinges.subarray(h, h + 4)].map((i) => positions[i]);
    const [n, m, edge] = [v.areaNormal(a, b, c), v.areaNormal(a, d, b), v.subtract(b, a)];
    const angle = Math.atan2(v.dot(v.cross(n, m), v.normalize(edge)), v.dot(n, m));
    return { angle, weight: (2 * v.dot(edge, edge)) / (v.length(n) + v.length(m)) };
  };
  let energy = 0;
  for (let h = 0; h < hinges.length; h += 4) {
    const rest = measure(pointsOf(cloth.positions), h);
    energy += (bendStiffness * rest.weight * (measure(points, h).angle - rest.angle) ** 2) / 2;
  }
  return energy;
}

/** The GPU's rows of the Newton system with the cloth standing still at `points`. */
async function assembleAt(points, fabric) {
  const simulation = await simulate(REST, { gravity: [0, 0, 0], floor: 'none', fabric });
  const { memory, buffers, cloth, neighbourLinks } = simulation.gpuCloth;
  const motions = new StructArray(gpu.MotionLayout, points.length);
  points.forEach((position, i) => motions.set(i, { position }));
  device.queue.writeBuffer(buffers.motions, 0, motions.bytes);

  const { assemble } = await compile(device, { assemble: gpu.dynamicsAssembleShader });
  const rows = memory.storage('rows', points.length * gpu.RowLayout.size);
  const blocks = memory.storage('blocks', 36 * neighbourLinks);
  const recorder = new Recorder(device);
  recorder.run(assemble.assembleElements, { ...buffers, rows, blocks }, points.length);
  recorder.submit();
  return {
    cloth,
    fabric: simulation.settings.fabric,
    rows: await readStructs(gpu.RowLayout, rows),
  };
}

const nudged = (points, i, axis, by) => points.with(i, points[i].with(axis, points[i][axis] + by));

describe('gradients match finite differences', () => {
  const terms = {
    'stretch and shear': [membraneEnergy, { stretchStiffness: [300, 120, 50], bendStiffness: 0 }],
    bending: [bendingEnergy, { stretchStiffness: [0, 0, 0], bendStiffness: 1e-4 }],
  };
  for (const [name, [energyOf, chosen]] of Object.entries(terms)) {
    for (const amount of [0.0005, 0.007]) {
      it(`for ${name}, deformed by up to ${1000 * amount} mm`, async () => {
        const points = pointsOf(Float32Array.from(shaken(REST, amount, 5).positions));
        const { cloth, fabric, rows } = await assembleAt(points, chosen);
        const h = 1e-8;
        const energy = (i, axis, by) => energyOf(cloth, nudged(points, i, axis, by), fabric);
        const forces = points.map((_, i) =>
          [0, 1, 2].map((axis) => (energy(i, axis, -h) - energy(i, axis, h)) / (2 * h)),
        );
        const largest = Math.max(...forces.map(v.length));
        expect(largest).to.be.above(1e-4);
        forces.forEach((force, i) => {
          expect(v.distance(vectorOf(rows, i, 'residual'), force)).to.be.below(2e-4 * largest);
        });
      });
    }
  }

  it('for the contact spring', async () => {
    const ramp = 0.001;
    const energy = (d) =>
      d < ramp ? Math.max(d, 0) ** 3 / (6 * ramp) : ramp ** 2 / 6 + (d * (d - ramp)) / 2;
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
