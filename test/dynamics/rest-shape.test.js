import { expect } from 'chai';
import * as v from '../../src/geometry/vector.ts';
import { least, side, startScene } from '../../bench/scene.mjs';
import { COMPRESSION } from '../../src/generated/shaders.ts';
import { FABRICS } from '../../src/scene/fabrics.ts';
import { device, run, simulate } from '../support/gpu.js';
import { pointsOf, surfaceOf } from '../support/meshes.js';

const WEIGHTLESS = { gravity: [0, 0, 0], floor: 'none' };
const CORNERS = [
  [0, 0, 0],
  [0, 0.02, 0],
  [-0.02, 0.01, 0],
  [0.02, 0.01, 0],
];
const HINGE = surfaceOf(CORNERS, [
  [0, 1, 2],
  [1, 0, 3],
]);

/** Starts again, with what `edit` makes of the triangles' records. */
async function restartWith({ gpuCloth }, edit) {
  const records = await gpuCloth.readRecords();
  const { positions } = await gpuCloth.readSurface();
  edit(records.triangles, pointsOf(positions));
  gpuCloth.restart(records, positions, new Float32Array(positions.length));
}

/** The angle between two wings about the edge from the first point to the second, in degrees. */
function openingOf(points, left, right) {
  const [a, b] = [left, right].map((i) =>
    v.normalize(v.areaNormal(points[0], points[1], points[i])),
  );
  return (180 / Math.PI) * Math.acos(v.dot(a, b));
}

describe('each triangle', () => {
  it('has its own fabric', async () => {
    const soft = { stretchStiffness: [40, 40, 40], density: 0.3 };
    const scene = await startScene(device, {
      pieces: [
        { size: [0.05, 0.4], edge: 0.025, pins: [{ at: [side('top')] }] },
        { size: [0.05, 0.05], edge: 0.05, position: [1, 1, 0], fabric: soft },
      ],
    });
    const { triangles: own, vertices } = scene.simulation.gpuCloth.cloth.pieces[0];
    let seam = -1;
    await restartWith(scene.simulation, (triangles, points) => {
      const heightOf = (i) => points[i][1] + scene.simulation.gpuCloth.cloth.origin[1];
      for (let t = own.start; t < own.end; t++) {
        const top = Math.max(...triangles.vector(t, 'corners').map(heightOf));
        if (top > 0.001) continue;
        triangles.set(t, { fabric: 1 });
        seam = Math.max(seam, top);
      }
    });
    const bottom = least((await scene.run(0.6)).slice(0, vertices.end).map(([, y]) => y));

    const [upper, lower] = [0.2 - seam, 0.2 + seam];
    const { density, stretchStiffness } = FABRICS.cotton;
    const carried = (soft.density * lower + (density * upper) / 2) * upper;
    const theory = 9.81 * (carried / stretchStiffness[0] + (soft.density * lower ** 2) / (2 * 40));
    expect(-0.2 - bottom).to.be.closeTo(theory, 0.05 * theory);
  });

  it('has its own rest shape, which need not fit its neighbour’s', async () => {
    const fabric = { stretchStiffness: [200, 200, 200], stretchLimit: Infinity };
    const simulation = await simulate(HINGE, { ...WEIGHTLESS, fabric });
    await restartWith(simulation, (triangles) => {
      const shrunk = (name) => triangles.vector(0, name).map((slope) => slope / 0.98);
      const area = 0.98 ** 2 * triangles.get(0, 'area');
      triangles.set(0, { warp: shrunk('warp'), weft: shrunk('weft'), area });
    });
    const points = pointsOf((await run(simulation, 30)).positions);
    // The small one pulls on the shared edge. The other is compressed, and gives more easily.
    const share = COMPRESSION / (1 + COMPRESSION);
    expect(v.distance(points[0], points[1])).to.be.closeTo(0.0196 + share * 0.0004, 5e-6);
    expect(v.distance(points[2], points[3])).to.be.closeTo(0.0196 + 0.02, 5e-6);
  });
});

describe('each hinge', () => {
  const STIFF = { ...WEIGHTLESS, fabric: { bendStiffness: 1e-4 } };

  it('has its own rest angle, so that flat cloth can fold along a crease', async () => {
    const simulation = await simulate(HINGE, STIFF);
    await restartWith(simulation, (triangles) => {
      const azimuths = triangles.vector(0, 'azimuths');
      triangles.set(0, { azimuths: azimuths.with(2, (azimuths[2] + 2 ** 32 / 6) >>> 0) });
    });
    expect(openingOf(pointsOf((await run(simulation, 25)).positions), 2, 3)).to.be.closeTo(120, 1);
  });

  it('holds its angle where three faces share an edge', async () => {
    const triangles = [...pointsOf(HINGE.indices), [0, 1, 4]];
    const simulation = await simulate(surfaceOf([...CORNERS, [0, 0.01, 0.02]], triangles), STIFF);
    const saved = await simulation.save();
    saved.pieces[0].from.positions[3 * 4] += 0.007;
    await simulation.reset(saved);
    expect(openingOf(pointsOf((await simulation.snapshot()).positions), 3, 4)).to.be.below(75);
    const points = pointsOf((await run(simulation, 25)).positions);
    expect([2, 3].map((wing) => Math.round(openingOf(points, wing, 4)))).to.deep.equal([90, 90]);
  });
});
