import { expect } from 'chai';
import { selectors } from '../../src/scene/selectors.ts';
import { parseObj } from '../../src/formats/obj.ts';
import { surfaceArea } from '../../src/geometry/surface.ts';
import { areaNormal, distance, pointAt } from '../../src/geometry/vector.ts';
import { selectVertices } from '../../src/mesh/selection.ts';
import { makeBox } from '../../src/mesh/solids.ts';
import { clothOf, pointsOf, surfaceOf } from '../support/meshes.js';
import {
  facesOf,
  grid,
  hasVertexAt,
  leastAngle,
  meanEdge,
  resampled,
  topologyOf,
  tube,
} from '../support/resample.js';

const areaOf = (faces) => faces.reduce((sum, { area }) => sum + area, 0);

function without(mesh, isCut) {
  const kept = facesOf(mesh).filter(({ centre }) => !isCut(...centre));
  const indices = Uint32Array.from(kept.flatMap(({ t }) => pointAt(mesh.indices, t)));
  return { positions: mesh.positions, indices };
}

/** Gives each corner the texture coordinates that `map` has for its point and its face. */
const mapped = (mesh, map) => ({
  ...mesh,
  uvs: Float32Array.from(
    facesOf(mesh).flatMap((face) => face.corners.flatMap((p) => map(p, face))),
  ),
});

function expectMapped(mesh, map, tolerance = 1e-5) {
  const { uvs } = mapped(mesh, map);
  expect(Math.max(...uvs.map((x, n) => Math.abs(x - mesh.uvs[n])))).to.be.below(tolerance);
}

describe('resampling keeps', () => {
  it('a boundary with its corners, and a hole', async () => {
    const isCut = (x, y) => (x > 0.6 && y > 0.6) || (x > 0.2 && x < 0.4 && y > 0.2 && y < 0.4);
    const source = without(grid(20, 20), isCut);
    for (const edge of [0.03, 0.13]) {
      const result = await resampled(source, edge);
      expect(surfaceArea(result)).to.be.closeTo(0.8, 1e-9);
      expect(facesOf(result).some(({ centre }) => isCut(...centre))).to.equal(false);
      expect(topologyOf(clothOf(result))).to.deep.equal([0, 1]);
    }
  });

  it('a blunt corner between long, straight sides', async () => {
    const source = grid(2, 1, (u, v) => [u, v * (u === 0.5 ? 0.55 : 0.5), 0]);
    expect(hasVertexAt(await resampled(source, 0.07), [0.5, 0.55, 0])).to.equal(true);
  });

  it('the seam of a tube, with the UVs of each side', async () => {
    const result = await resampled(tube(64, 3, 0.2, 0.5), 0.06);
    const turnOf = ([x, , z]) => Math.atan2(z, x) / (2 * Math.PI);
    expectMapped(
      result,
      (point, { centre }) => {
        const u = turnOf(point) + Math.round(((turnOf(centre) + 1) % 1) - turnOf(point));
        return [u, point[1] / 0.5];
      },
      1e-4,
    );
    expect(topologyOf(clothOf(result)), 'it is still sewn').to.deep.equal([0, 1]);
  });

  it('a seam that ends inside the cloth, as a dart does', async () => {
    const map = ([x, y], { centre }) => [x + Math.sign(centre[0] - 0.5) * Math.max(y - 0.5, 0), y];
    for (const cells of [2, 30]) {
      const result = await resampled(mapped(grid(cells, cells), map), 0.07);
      expectMapped(result, map);
      expect(leastAngle(result)).to.be.above(25);
    }
  });

  it('the seams of fragmented UVs only if they place a texture', async () => {
    const map = ([x, y], { centre }) => [
      x + Math.floor(20 * centre[0]),
      y + Math.floor(20 * centre[1]),
    ];
    const source = mapped(grid(20, 20), map);
    expectMapped(await resampled(source, 0.1, { textured: true }), map);
    const result = await resampled(source, 0.1);
    expect(meanEdge(result)).to.be.closeTo(0.1, 0.01);
    for (const { t, corners } of facesOf(result)) {
      const du = result.uvs[6 * t + 2] - result.uvs[6 * t];
      expect(du, 'the grain').to.be.closeTo(corners[1][0] - corners[0][0], 1e-4);
    }
  });

  it('the borders between the materials of an OBJ file', async () => {
    const vertices = [0, 1].flatMap((y) => [0, 0.3, 0.57, 1].map((x) => `v ${x} ${y} 0\n`));
    const faces = 'usemtl red\nf 1 2 6 5\nusemtl dark red\nf 2 3 7 6\nusemtl red\nf 3 4 8 7';
    const source = parseObj(new TextEncoder().encode(vertices.join('') + faces));
    expect([...source.materials]).to.deep.equal([1, 1, 2, 2, 1, 1]);
    const result = await resampled(source, 0.08);
    const stripe = facesOf(result).filter(({ t }) => result.materials[t] === 2);
    expect(areaOf(stripe)).to.be.closeTo(0.27, 1e-9);
    expect(stripe.every(({ centre: [x] }) => x > 0.3 && x < 0.57)).to.equal(true);
  });

  it('the creases of a box, and of pleats that lie close together', async () => {
    const pleats = grid(8, 1, (u, v) => [0.04 * u, v, 0.2 * (Math.round(8 * u) % 2)]);
    for (const [source, edge] of [
      [makeBox([1, 0.7, 0.5]), 0.11],
      [pleats, 0.06],
    ]) {
      expect(surfaceArea(await resampled(source, edge))).to.be.closeTo(surfaceArea(source), 1e-6);
    }
  });

  it('an edge with three faces, and a vertex where two sheets meet', async () => {
    const points = [0, 0, 0, 0, 1, 0, 1, 0.5, 0, -1, 0.5, 0, 0, 0.5, 1, -0.5, 2, 0, 0.5, 2, 0];
    const source = surfaceOf(points, [0, 1, 2, 0, 1, 3, 0, 1, 4, 1, 5, 6]);
    const result = await resampled(source, 0.1);
    expect(surfaceArea(result)).to.be.closeTo(2, 1e-9);
    expect(topologyOf(clothOf(result))).to.deep.equal(topologyOf(clothOf(source)));
    expect(leastAngle(result)).to.be.above(20);
  });

  it('the way that most triangles face, and their UVs', async () => {
    const source = grid(10, 10);
    for (let t = 0; t < 200; t += 3) source.indices.subarray(3 * t, 3 * t + 3).reverse();
    const map = ([x, y]) => [x, y];
    const result = await resampled(mapped(source, map), 0.17);
    expect(facesOf(result).every(({ corners }) => areaNormal(...corners)[2] > 0)).to.equal(true);
    expectMapped(result, map);
  });
});

describe('pins on resampled cloth', () => {
  const source = grid(20, 20);
  async function pick(text, atLoad = '', mesh = source) {
    const result = await resampled(mesh, 0.17, { pins: atLoad });
    const warnings = [];
    const { vertices: held } = selectVertices(clothOf(result), 0, { at: selectors(text) }, (w) =>
      warnings.push(w),
    );
    return { points: held.map((i) => pointAt(result.positions, i)), warnings, result };
  }

  it('hold the very vertices that were named at load, as the file numbers them', async () => {
    const text = 'vertices(3 220 221 440)';
    const { points, warnings, result } = await pick(text, text);
    expect(points).to.deep.equal([3, 220, 221, 440].map((n) => pointAt(source.positions, n)));
    expect(warnings).to.deep.equal([]);
    expect(leastAngle(result)).to.be.above(15);
  });

  it('hold the nearest vertex to one that is named later, and warn of one that is missing', async () => {
    const { points, warnings, result } = await pick('vertices(200 999)');
    const away = (point) => distance(point, pointAt(source.positions, 200));
    expect(points.map(away)).to.deep.equal([Math.min(...pointsOf(result.positions).map(away))]);
    expect(warnings).to.have.length(1);
  });

  it('find sides and corners', async () => {
    expect((await pick('bottom-right')).points).to.deep.equal([[1, 0, 0]]);
    expect((await pick('top')).points.map(([, y]) => y)).to.deep.equal(Array(7).fill(1));
    const round = grid(40, 3, (u, v) =>
      [Math.cos(3 * u), Math.sin(3 * u)].map((x) => x * (0.5 + v / 2)).concat(0),
    );
    const away = ([x, y]) => Math.hypot(1 - x, 1 - y);
    const corner = pointsOf(round.positions).reduce((a, b) => (away(b) < away(a) ? b : a));
    expect(hasVertexAt(await resampled(round, 0.17), corner)).to.equal(true);
  });

  it('hold something in a box that is smaller than a triangle, if the file had a vertex there', async () => {
    const { points, warnings } = await pick('box(0.349 0.449 -1 0.351 0.451 1)');
    expect(points).to.have.length(1);
    expect(distance(points[0], [0.35, 0.45, 0])).to.be.below(0.12);
    expect(warnings).to.deep.equal([]);
    expect((await pick('box(0.36 0.46 -1 0.361 0.461 1)')).warnings).to.have.length(1);
  });
});
