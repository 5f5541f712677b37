import { expect } from 'chai';
import { dressObj } from '../../demo/dress.js';
import { parseObj } from '../../src/formats/obj.ts';
import { addScaled, distance, dot, length, pointAt, subtract } from '../../src/geometry/vector.ts';
import { readBuffer } from '../../src/gpu/memory.ts';
import { device } from '../support/gpu.js';
import { deformed, joined, pointsOf, randomFrom, shaken, sheet } from '../support/meshes.js';
import { closeSafeties, openSafety } from '../support/safety.js';

const MESHES = {
  'a garment': parseObj(new TextEncoder().encode(dressObj(0.06))),
  'edges from 2 mm to 60 mm': deformed(sheet(1, 1, 0.07), (p) => p.map((x) => 0.1 * x + x ** 3)),
  'a stack of ragged layers': joined(
    ...[0, 1, 2, 3].map((n) =>
      shaken(sheet(0.1, 0.1, 0.02, { position: [0, 0, n / 100] }), 0.003, n),
    ),
  ),
  'one triangle': { positions: [0, 0, 0, 1, 0, 0, 0, 1, 0], indices: Uint32Array.of(0, 1, 2) },
};

/** Takes one collision step towards random candidates, and reads what the search listed. */
async function searchOnce(surface, { way = () => [0, 0, 0], lookahead } = {}) {
  const { safety, cloth, move } = await openSafety(surface, { capacity: { guards: 400_000 } });
  const random = randomFrom(3);
  const points = pointsOf((await safety.read()).positions);
  const moves = points.map(() => [0, 1, 2].map(() => 0.3 * cloth.medianEdge * random()));
  const radii = moves.map((move) => 1.1 * length(move));
  const drifts = [[cloth.medianEdge, 0, 0]];
  await move({
    by: (i) => moves[i],
    radius: (i) => radii[i],
    drifts,
    lookahead,
    way: (i) => way(points[i]),
  });

  const pairs = new Uint32Array(await readBuffer(device, safety.shared.listedPairs));
  const listed = Array.from({ length: (await safety.lists.readCounts()).pairs }, (_, n) =>
    [0, 1].map((k) => pairs[2 * n + k] % 2 ** 31).join(' '),
  );
  const ends = points.map((point, i) => addScaled(addScaled(point, way(point), 1), moves[i], 1));
  const anchors = points.map((point) => addScaled(point, way(point), 1));
  return { cloth, listed, radii, points, anchors, ends };
}

function* allPairs(count) {
  for (let a = 0; a < count; a++) for (let b = a + 1; b < count; b++) yield [a, b];
}

/** For each vertex, the largest `lengthOf` over the edges of its triangles. */
const longestAround = ({ topology, indices }, lengthOf) =>
  topology.fans.map((fan) =>
    Math.max(
      ...fan.flatMap((t) => pointAt(indices, t).map((i, k, c) => lengthOf(i, c[(k + 1) % 3]))),
    ),
  );

const boundOf = (a, b) => Math.sqrt(Math.max((a * a + b * b) / 4, (a * a) / 3, (b * b) / 3));

describe('the neighbour search', () => {
  afterEach(closeSafeties);

  for (const [name, surface] of Object.entries(MESHES)) {
    it(`matches brute force on ${name}`, async () => {
      const { cloth, listed, radii, points } = await searchOnce(surface);
      const found = new Set(listed);
      expect(found.size, 'no pair twice').to.equal(listed.length);

      const longest = longestAround(
        cloth,
        (a, b) => distance(points[a], points[b]) + radii[a] + radii[b],
      );
      const wrong = [];
      let expected = 0;
      for (const [a, b] of allPairs(points.length)) {
        const reach = boundOf(longest[a], longest[b]) + radii[a] + radii[b];
        const ratio = cloth.topology.rings[a].includes(b)
          ? 0
          : distance(points[a], points[b]) / reach;
        expected += ratio <= 1;
        // Between the two, the search's safety margin decides.
        if (found.has(`${a} ${b}`) ? ratio > 1.02 : ratio <= 1) wrong.push([a, b, ratio]);
      }
      expect(wrong).to.deep.equal([]);
      expect(expected).to.be.at.least(cloth.topology.edges.length / 2);
    });
  }

  it('lists every pair that the move it examined could have made close', async () => {
    expectComplete(await searchOnce(MESHES['a stack of ragged layers']));
  });

  for (const lookahead of [1, 3]) {
    it(`does so for long moves that shear, stretch and cross, with a lookahead of ${lookahead}`, async () => {
      const way = ([x, y, z]) => [8 * z + 2 * x, -3 * y, 0.05 - 6 * z];
      const search = await searchOnce(MESHES['a stack of ragged layers'], { way, lookahead });
      expectComplete(search);
      expectComplete({ ...search, ends: search.anchors }, search.radii);
    });
  }

  it('lists no more for cloth that turns as one, however far it goes', async () => {
    const way = ([x, y]) => [1 - 0.05 * y, 0.05 * x, 0];
    const flat = sheet(0.2, 0.2, 0.02);
    const [still, flying] = [await searchOnce(flat), await searchOnce(flat, { way })];
    expect(flying.listed.length).to.be.within(0.9 * still.listed.length, 1.1 * still.listed.length);
  });

  /** With `radii`, any end within those of the `ends` is allowed for. */
  function expectComplete({ cloth, listed, ends, points }, radii = points.map(() => 0)) {
    const longest = longestAround(
      cloth,
      (a, b) =>
        Math.max(distance(points[a], points[b]), distance(ends[a], ends[b])) + radii[a] + radii[b],
    );
    const close = [...allPairs(points.length)].filter(([a, b]) => {
      const start = subtract(points[a], points[b]);
      const change = subtract(subtract(ends[a], ends[b]), start);
      const time = Math.min(Math.max(-dot(start, change) / dot(change, change) || 0, 0), 1);
      return (
        length(addScaled(start, change, time)) <=
        boundOf(longest[a], longest[b]) + radii[a] + radii[b]
      );
    });
    expect(close.length).to.be.above(points.length);
    expect(listed).to.include.members(close.map((pair) => pair.join(' ')));
  }
});
