import { expect } from 'chai';
import { elastica } from '../../bench/experiments/bending.mjs';
import { boxAround, FABRICS, readMeshes, surfaceArea } from '../../build/engine.js';
import { makeBox } from '../../src/mesh/solids.ts';
import { utf8 } from '../formats/files.js';
import { slabs } from '../support/characters.js';
import { LEVEL, meanOf, pointsOf, sheet } from '../support/meshes.js';
import { HIPS, jsonOf, skirt } from '../support/patterns.js';
import { useCloths } from '../support/running.js';

/** An OBJ file with a group for each mesh. */
function objOf(groups) {
  let count = 1;
  const lines = Object.entries(groups).flatMap(([name, { positions, indices }]) => {
    const faces = pointsOf(indices).map(
      (corners) => `f ${corners.map((i) => i + count).join(' ')}`,
    );
    count += positions.length / 3;
    return [...pointsOf(positions).map((point) => `v ${point.join(' ')}`), `g ${name}`, ...faces];
  });
  return utf8(lines.join('\n'));
}

async function exported(cloth) {
  const url = URL.createObjectURL(await cloth.export('glb'));
  const [mesh] = await readMeshes([{ url, names: [] }], {
    signal: new AbortController().signal,
    warn() {},
  });
  return mesh;
}

describe('a panel', () => {
  const start = useCloths();

  it('bends as its own fabric does: denim and silk in one piece each pass the cantilever', async () => {
    const gamma = 4;
    const strips = ['denim', 'silk'].map((name, n) => {
      const { bendStiffness, density } = FABRICS[name];
      const length = Math.cbrt((gamma * bendStiffness) / (density * 9.81));
      const cell = length / 16;
      // Along X, the last pinned vertices alternate between the clamp and half an edge behind it.
      const mesh = sheet(18 * cell, length / 4, cell, {
        rotation: LEVEL,
        position: [7 * cell, 0, 0.03 * n],
      });
      return { name, mesh, length, free: length + cell / 4 };
    });
    const cloth = await start({
      src: objOf(Object.fromEntries(strips.map(({ name, mesh }) => [name, mesh]))),
      ...{ edgeLength: 'source', pin: 'box(-1 -1 -1 1e-6 1 1)', damping: 20, timestep: 0.002 },
      panels: strips.map(({ name }) => ({ name, fabric: name, damping: 40 })),
    });
    await cloth.step(200);
    const { positions, restPositions } = await cloth.snapshot();
    strips.forEach(({ name, length, free }, n) => {
      const isTip = pointsOf(restPositions).map(
        ([x, , z]) => x > 0.999 * length && z > 0.02 === (n === 1),
      );
      const tip = pointsOf(positions)
        .filter((_, i) => isTip[i])
        .flat();
      const ratio = -meanOf(tip, 1) / (meanOf(tip, 0) + free - length);
      expect(ratio / elastica(gamma * (free / length) ** 3), name).to.be.closeTo(1, 0.05);
    });
  });

  it('holds a skirt up as an elastic waistband, with no pin, and can be let out while it runs', async () => {
    const wearing = (restScale) => ({
      ...{ src: jsonOf(skirt(66, 1.1)), edgeLength: 0.025, floor: 'none', colliders: [HIPS] },
      panels: [{ name: 'band', restScale }],
    });
    const cloth = await start({ ...wearing(0.85), settle: 1 });
    const topNow = async () => boxAround((await cloth.snapshot()).positions).high[1];
    await cloth.step(100);
    expect(await topNow()).to.be.above(0.07);
    expect(await cloth.countIntersections()).to.equal(0);
    await cloth.update({ ...wearing(1.25), settle: 1 });
    expect((await cloth.step(200)).step).to.equal(300);
    expect(await topNow()).to.be.below(-0.5);
  });

  it("is found by a glTF file's nodes and materials, has its own look in an export, and is named if it is not there", async () => {
    const panels = [
      { name: 'Body', color: '#0f0' },
      { name: 'Over, Hem', color: '#00f' },
      { color: 'red' },
    ];
    const cloth = await start({ src: slabs().glb(), edgeLength: 'source', color: 'red', panels });
    const { palette, materials, positions, indices } = await exported(cloth);
    materials.forEach((n, t) =>
      expect(palette[n].color).to.deep.equal(
        positions[3 * indices[3 * t] + 1] > 0.1 ? [0, 0, 1] : [0, 1, 0],
      ),
    );
    expect(cloth.warnings).to.have.length(2);
    expect(cloth.warnings.join()).to.match(
      /needs a name.*"Hem" is ignored. Its piece has Body, Under, Over/,
    );
  });

  it('is carried in one piece if it is rigid and loose, and is stiff if it is rigid and part of the cloth', async () => {
    const buckle = makeBox([0.12, 0.01, 0.03]);
    buckle.positions = buckle.positions.map((x, n) => x + (n % 3 === 1 ? 0.007 : 0));
    const cloth = sheet(0.2, 0.1, 0.02, { rotation: LEVEL });
    const held = { edgeLength: 'source', pin: 'box(-1 -1 -1 -0.07 1 1)', damping: 8, settle: 0.6 };
    const soft = await start({
      ...held,
      src: objOf({ cloth, buckle }),
      panels: [{ name: 'buckle', rigid: true }],
    });
    expect(soft.loaded.triangles).to.equal(cloth.indices.length / 3);
    const { indices, positions, materials } = await exported(soft);
    const own = {
      positions,
      indices: indices.filter((_, c) => materials[Math.floor(c / 3)] === materials.at(-1)),
    };
    expect(surfaceArea(own) / surfaceArea(buckle)).to.be.closeTo(1, 0.01);
    expect(Math.max(...[...own.indices].map((i) => positions[3 * i + 1]))).to.be.below(0);

    const stiff = await start({
      ...held,
      src: objOf({ cloth }),
      panels: [{ name: 'cloth', rigid: true }],
    });
    expect(boxAround((await stiff.snapshot()).positions).low[1]).to.be.within(-0.1, -1e-4);
  });
});

describe('rest-scale', () => {
  const start = useCloths();

  for (const restScale of [0.6, 1.4]) {
    it(`takes a sheet to ${restScale} of its size, in place, where it has no strain`, async () => {
      const sheet = {
        shape: 'sheet',
        size: 0.2,
        edgeLength: 0.04,
        gravity: [0, 0, 0],
        floor: 'none',
        damping: 5,
      };
      const cloth = await start(sheet);
      await cloth.step();
      await cloth.update({ ...sheet, restScale });
      const { maxStretch, step } = await cloth.step(120);
      expect(step).to.equal(121);
      expect(maxStretch).to.be.closeTo(1, 0.005);
      expect(surfaceArea(await cloth.snapshot()) / 0.04).to.be.closeTo(restScale ** 2, 0.01);
    });
  }
});
