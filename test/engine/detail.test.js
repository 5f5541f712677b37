/** What is drawn in place of the simulated triangles, as `export` gives it. */
import { expect } from 'chai';
import { shirt, solidified } from '../../bench/formats/garments.mjs';
import { createCloth } from '../../build/engine.js';
import { parseObj } from '../../src/formats/obj.ts';
import { boxAround } from '../../src/geometry/surface.ts';
import { distance } from '../../src/geometry/vector.ts';
import { buildTopology } from '../../src/mesh/topology.ts';
import { bytesOf, validationErrors } from '../formats/files.js';
import { device } from '../support/device.js';
import { deformed, joined, movesBetween, pointsOf } from '../support/meshes.js';
import { grid, tube } from '../support/resample.js';

describe('detail', () => {
  let cloth;
  afterEach(() => cloth.destroy());

  const create = async ({ positions, indices }, rest) => {
    cloth = await createCloth(device, { src: { positions, indices }, ...rest }, { onWarning() {} });
  };
  const drawn = async () => parseObj(await bytesOf(await cloth.export('obj')));
  const cornersOf = ({ positions, indices }) =>
    [...indices].flatMap((i) => [...positions.subarray(3 * i, 3 * i + 3)]);
  const furthest = (a, b) => movesBetween(a, b).reduce((most, move) => Math.max(most, move));

  it('of the file starts as the file, and keeps its buttons rigid and in place as a shirt swings', async () => {
    const file = shirt(40_000);
    await create(file, {
      detail: 'file',
      edgeLength: 0.03,
      pin: 'box(-1 0.6 -1 1 1 1)',
      gravity: [5, -8, 0],
      position: [0, 0, 9],
    });
    expect(cloth.loaded.triangles).to.be.below(file.indices.length / 3 / 4);
    const start = cornersOf(await drawn());
    expect(furthest(start, cornersOf(deformed(file, ([x, y, z]) => [x, y, z + 9])))).to.be.below(
      1e-4,
    );

    await cloth.step(25);
    expect(await cloth.countIntersections()).to.equal(0);
    const [before, after] = [start, cornersOf(await drawn())].map(pointsOf);
    const perButton = 3 * 4 * 6 * 6;
    const first = before.length - 6 * perButton;
    for (let button = first; button < before.length; button += perButton) {
      for (let c = button; c < button + perButton; c++) {
        expect(distance(after[c], after[button])).to.be.closeTo(
          distance(before[c], before[button]),
          2e-5,
        );
      }
      const under = before
        .slice(0, first)
        .reduce(
          (best, p, c) =>
            distance(p, before[button]) < distance(before[best], before[button]) ? c : best,
          0,
        );
      expect(distance(after[under], after[button])).to.be.closeTo(
        distance(before[under], before[button]),
        1.5e-3,
      );
    }
    expect(distance(after[first], before[first]), 'the lowest has swung').to.be.above(0.03);
    expect(await validationErrors(await bytesOf(await cloth.export('glb')))).to.deep.equal([]);
  });

  it('of the file keeps each layer on its own cloth, and its thickness', async () => {
    const layer = (z) => grid(30, 30, (u, v) => [0.3 * u, 0.3 * v, z + 0.01 * Math.sin(12 * u)]);
    const shell = solidified(layer(0), 0.001);
    const rest = {
      detail: 'file',
      edgeLength: 0.04,
      floor: 'none',
      pin: 'box(-1 0.29 -1 1 1 1)',
      rotation: [-90, 0, 0],
    };
    const lining = deformed(layer(-0.005), ([x, y, z]) => [x, 0.9 * y, z]);
    await create(joined(shell, lining), rest);
    await cloth.step(50);
    const now = pointsOf(cornersOf(await drawn()));
    const [held, fallen] = [now.slice(0, shell.indices.length), now.slice(shell.indices.length)];
    expect(boxAround(held.flat()).low[1]).to.be.above(-0.34);
    expect(boxAround(fallen.flat()).high[1]).to.be.below(-0.4);
    const skin = 3 * 2 * 30 * 30;
    for (let c = 0; c < skin; c += 7)
      expect(distance(held[c], held[2 * skin - 1 - c])).to.be.within(0.0006, 0.0016);
  });

  it('that is smooth is rounder than the simulated mesh, has no cracks, and changes with no new load', async () => {
    const rest = { edgeLength: 'source', gravity: [0, 0, 0] };
    const coarse = tube(10, 3, 0.1, 0.2);
    await create(coarse, { ...rest, detail: 'smooth' });
    const { positions, indices } = await drawn();
    const radii = pointsOf(positions).map(([x, , z]) => Math.hypot(x, z));
    expect(Math.min(...radii), 'a chord is at 0.095').to.be.above(0.099);
    expect(Math.max(...radii)).to.be.below(0.101);
    expect(buildTopology(indices, positions.length / 3).borderCount).to.equal(2 * 10 * 4);

    await cloth.step(3);
    await cloth.update({ src: { positions: coarse.positions, indices: coarse.indices }, ...rest });
    expect((await drawn()).indices).to.have.length(coarse.indices.length);
    expect((await cloth.snapshot()).step).to.equal(3);
  });
});
