import { expect } from 'chai';
import { openingsOf, sew } from '../../bench/patterns/sew.mjs';
import { boxAround, surfaceArea } from '../../build/engine.js';
import { panel, patternOf } from '../../demo/pattern.js';
import { failureOf, Gltf, utf8 } from '../formats/files.js';
import { meanOf, movesBetween, pointsOf } from '../support/meshes.js';
import { cushion, HIPS, jsonOf, rectangle, skirt } from '../support/patterns.js';
import { useCloths } from '../support/running.js';

const on = (pattern, more) => ({
  src: jsonOf(pattern),
  edgeLength: 0.025,
  floor: 'none',
  colliders: [HIPS],
  ...more,
});
const topOf = ({ positions }) => boxAround(positions).high[1];

/** Sews it with the exact test after every step. Returns how it starts and how it is `steps` after the join. */
async function sewSafely(cloth, steps = 10) {
  const placed = await cloth.snapshot();
  const judge = async () => expect(await cloth.countIntersections()).to.equal(0);
  expect(cloth.loaded.intersections).to.equal(0);
  expect(await sew(cloth, judge)).to.be.above(2);
  await cloth.step(steps);
  await judge();
  const worn = await cloth.snapshot();
  return {
    placed,
    worn,
    openings: openingsOf(worn),
    area: surfaceArea(worn) / surfaceArea(placed),
  };
}

describe('sewing', () => {
  const start = useCloths();

  it('closes a gathered skirt round a body, at its waist, and does so again after a reset', async () => {
    const cloth = await start(on(skirt(54, 1.8)));
    const { placed, worn, openings, area } = await sewSafely(cloth, 40);
    expect([openings, cloth.warnings]).to.deep.equal([2, []]);
    expect(area).to.be.closeTo(1, 0.05);
    expect(topOf(worn)).to.be.closeTo(0.1, 0.02);
    await cloth.reset();
    expect(await cloth.snapshot()).to.deep.equal(placed);
    expect(await cloth.step(worn.step)).to.include({
      steps: worn.step,
      vertices: worn.pieces.length,
    });
    expect(await cloth.snapshot()).to.deep.equal(worn);
  });

  it('is done before the load with settle, and then pins take hold and other pieces have carried on', async () => {
    const sheet = { shape: 'sheet', size: 0.1, edgeLength: 0.05, position: [2, 0, 0] };
    const description = on(skirt(), {
      settle: 0.1,
      pins: [{ at: 'top', offset: [0, 0.05, 0] }],
      pieces: [sheet],
      colliders: [],
    });
    const cloth = await start(description);
    const draped = await cloth.snapshot();
    expect([draped.step, openingsOf(draped), cloth.loaded.vertices]).to.deep.equal([
      0,
      3,
      draped.pieces.length,
    ]);
    const moves = movesBetween(draped.restPositions, draped.positions);
    expect(moves.filter((move) => Math.abs(move - 0.05) < 1e-5)).to.have.length.above(18);
    expect(meanOf(draped.positions, 1, draped.pieces.indexOf(1))).to.be.below(-0.1);
    await cloth.step(2);
    await cloth.reset();
    expect(await cloth.snapshot()).to.deep.equal(draped);
    await cloth.update({ ...description, colliders: [{ shape: 'sphere', position: [9, 0, 0] }] });
    expect(await cloth.snapshot()).to.deep.equal(draped);
  });

  it('closes a dart into a cone', async () => {
    // prettier-ignore
    const corners = [[-10, 0], [-3, 0], [0, 9], [3, 0], [10, 0], [10, 18], [-10, 18]];
    const cloth = await start(
      on(patternOf({ a: panel(corners, [0, 0, 0]) }, [['a', 1, 'a', 2]]), {
        colliders: [],
        gravity: [0, 0, 0],
      }),
    );
    const { worn, openings, area } = await sewSafely(cloth, 60);
    const { low, high } = boxAround(worn.positions);
    expect([openings, cloth.warnings]).to.deep.equal([1, []]);
    expect(area).to.be.closeTo(1, 0.03);
    expect(high[2] - low[2]).to.be.above(0.015);
  });

  it('lays a lapel on its panel, and joins the two start to start', async () => {
    const panels = {
      a: panel(rectangle(20, 20), [0, 0, 0]),
      b: panel(rectangle(5, 20), [0, 30, 20]),
    };
    const cloth = await start(
      on(patternOf(panels, [['a', 1, 'b', 1, 'right_wrong']]), {
        colliders: [],
        gravity: [0, 0, 0],
      }),
    );
    const { placed, openings } = await sewSafely(cloth, 1);
    const { low, high } = boxAround(placed.positions);
    [-0.1, 0, 0, 0.1, 0.2, 0.025].forEach((x, n) =>
      expect([...low, ...high][n]).to.be.closeTo(x, 1e-6),
    );
    expect([openings, cloth.warnings]).to.deep.equal([1, []]);
  });

  it('leads a strap over its shoulder, though the straight way is under it', async () => {
    const panels = {
      a: panel(rectangle(8, 20), [0, -22, 12]),
      b: panel(rectangle(8, 20), [0, -22, -12]),
    };
    const cloth = await start(
      on(patternOf(panels, [['a', 2, 'b', 2]]), {
        colliders: [{ shape: 'capsule', size: '0.4 0.1 0.1' }],
      }),
    );
    expect(topOf((await sewSafely(cloth, 30)).worn)).to.be.within(0.05, 0.06);
  });

  it('moves panels that overlap, or cut into the body, apart before it starts', async () => {
    const pattern = skirt();
    pattern.pattern.panels['skirt front'].translation = [0, -6, 9];
    pattern.pattern.panels['skirt back'].translation[1] = -5;
    const cloth = await start(on(pattern));
    expect([(await sewSafely(cloth)).openings, cloth.warnings]).to.deep.equal([2, []]);
  });

  it('names a seam that cannot close, and sews the rest', async () => {
    const panels = {
      a: panel(rectangle(20, 6), [0, -3, 12]),
      b: panel(rectangle(20, 6), [0, -3, -12]),
      c: panel(rectangle(20, 6), [0, -10, 12]),
    };
    const post = { shape: 'box', size: '1 2 0.1' };
    const cloth = await start(
      on(
        patternOf(panels, [
          ['a', 0, 'c', 2],
          ['a', 1, 'b', 3],
        ]),
        { colliders: [post] },
      ),
    );
    expect((await sewSafely(cloth, 1)).openings).to.equal(2);
    expect(cloth.warnings).to.have.length(1);
    expect(cloth.warnings[0]).to.match(
      /stitch 1 \(edge 1 of panel "a" to edge 3 of panel "b"\) is left open by 1\d\d mm/,
    );
  });

  it('refuses a pattern as a collider', async () => {
    const { code, message } = await failureOf(start({ shape: 'sheet', collider: jsonOf(skirt()) }));
    expect([code, message]).to.deep.equal([
      'format',
      'A sewing pattern cannot be a collider. Give it to a piece.',
    ]);
  });
});

describe('sew="lines"', () => {
  const start = useCloths();
  const { points, quads, lines } = cushion();
  const rowsOf = (keyword, rows, first = 0) =>
    rows.map((row) => [keyword, ...row.map((x) => x + first)].join(' '));
  const faces = [...rowsOf('v', points), ...rowsOf('f', quads, 1)];
  const obj = utf8([...faces, ...rowsOf('l', lines, 1)].join('\n'));

  /** As Blender writes it, the lines have vertices of their own. */
  function glb() {
    const file = new Gltf();
    const triangles = quads.flatMap(([a, b, c, d]) => [a, b, c, a, c, d]);
    const primitives = [
      {
        attributes: { POSITION: file.accessor('VEC3', points.flat()) },
        indices: file.accessor('SCALAR', Uint16Array.from(triangles)),
      },
      {
        attributes: {
          POSITION: file.accessor(
            'VEC3',
            lines.flat().flatMap((i) => points[i]),
          ),
        },
        mode: 1,
      },
    ];
    return file
      .with({ meshes: [{ primitives }], nodes: [{ mesh: 0 }], scenes: [{ nodes: [0] }] })
      .glb();
  }

  for (const [name, src, edgeLength] of [
    ['OBJ', obj, 'source'],
    ['OBJ', obj, 0.022],
    ['glTF', glb(), 0.04],
  ]) {
    it(`closes a cushion cover round its filling: ${name}, at an edge length of ${edgeLength}`, async () => {
      const filling = { shape: 'sphere', size: '0.14 0.14 0.05' };
      const cloth = await start({
        src,
        edgeLength,
        sew: 'lines',
        floor: 'none',
        colliders: [filling],
      });
      const { worn, openings, area } = await sewSafely(cloth, 30);
      expect([openings, cloth.warnings]).to.deep.equal([0, []]);
      expect(worn.pieces.length - worn.indices.length / 6, "Euler's number").to.equal(2);
      expect(area).to.be.closeTo(1, 0.05);
      expect(meanOf(worn.positions, 1)).to.be.closeTo(0, 0.04);
    });
  }

  it('tacks with a single line, and says when there is none or one leads nowhere', async () => {
    const tacked = await start({
      src: utf8([...faces, 'l 25 74', 'l 1 999'].join('\n')),
      edgeLength: 'source',
      sew: 'lines',
    });
    const { placed, worn } = await sewSafely(tacked, 1);
    expect(worn.pieces).to.have.length(placed.pieces.length - 1);
    expect(tacked.warnings.join()).to.match(/^sew="lines" leaves out 1 loose/);
    expect(
      (
        await start({ src: utf8(faces.join('\n')), edgeLength: 'source', sew: 'lines' })
      ).warnings.join(),
    ).to.include('no loose edges');
    expect((await start({ src: obj, edgeLength: 'source' })).warnings.join()).to.include(
      'a set of lines',
    );
  });
});

describe('rest="uv"', () => {
  const start = useCloths();
  const ball = { colliders: [{ shape: 'sphere', size: 0.16 }], floor: 'none', damping: 4 };

  it('keeps an exported drape where it was, and lets it flatten on the floor', async () => {
    const sheet = {
      shape: 'sheet',
      size: '0.3 0.24',
      edgeLength: 0.02,
      rotation: [-90, 0, 0],
      position: [0, 0.085, 0],
    };
    const first = await start({ ...ball, ...sheet, settle: 2.5, fabric: 'denim' });
    const again = {
      src: await first.export('glb'),
      fabric: 'denim',
      edgeLength: 'source',
      rest: 'uv',
    };
    const worn = await start({ ...ball, ...again });
    await worn.step(100);
    const { positions, restPositions } = await worn.snapshot();
    expect(Math.max(...movesBetween(restPositions, positions))).to.be.below(0.005);

    const heightOn = async (rest) => {
      const cloth = await start({
        ...again,
        rest,
        rotation: [180, 0, 0],
        floor: -0.1,
        settle: 1.5,
        damping: 4,
      });
      expect(cloth.warnings).to.deep.equal([]);
      return topOf(await cloth.snapshot()) + 0.1;
    };
    expect(await heightOn('uv')).to.be.below(0.0005);
    expect(await heightOn('file')).to.be.above(0.002);
  });

  it('gives a sewn export its pattern back, and measures stretch against that', async () => {
    const sewn = await start(on(skirt(50, 1.3), { settle: 1.5 }));
    const before = await sewn.step();
    const cloth = await start({
      src: await sewn.export('obj'),
      rest: 'uv',
      edgeLength: 'source',
      floor: 'none',
      colliders: [HIPS],
    });
    const after = await cloth.step(60);
    expect(before.maxStretch).to.be.above(1.05);
    expect(after.maxStretch).to.be.closeTo(before.maxStretch, 0.02);
    const { positions, restPositions } = await cloth.snapshot();
    expect(Math.max(...movesBetween(restPositions, positions))).to.be.below(0.005);
  });

  it('says when there are no UVs, or they are no pattern', async () => {
    const { points, quads } = cushion(3);
    const mesh = {
      positions: points.flat(),
      indices: quads.flatMap(([a, b, c, d]) => [a, b, c, a, c, d]),
    };
    const warningsOf = async (uvs) =>
      (await start({ src: { ...mesh, uvs }, edgeLength: 'source', rest: 'uv' })).warnings.join();
    expect(await warningsOf()).to.include('it has no UVs');
    expect(
      await warningsOf(pointsOf(mesh.positions).flatMap(([x, y]) => [x + y, x + 1.2 * y])),
    ).to.include('too distorted');
  });
});
