import { expect } from 'chai';
import { errorOf, play } from '../../bench/bakes/play.mjs';
import { bytesOf, failureOf, readBeside, validationErrors } from '../formats/files.js';
import { LOWER, slabs } from '../support/characters.js';
import { LEVEL, meanOf, movesBetween } from '../support/meshes.js';
import { HIPS, jsonOf, skirt } from '../support/patterns.js';
import { useCloths } from '../support/running.js';

const FLAG = { shape: 'sheet', size: '0.6 0.4', edgeLength: 0.05, pin: 'left', wind: [4, 0, 2] };

describe('a bake', () => {
  const start = useCloths();

  it('plays in three.js as it was simulated, within the error that it states', async () => {
    const cloth = await start({ ...FLAG, position: [30, 0, 0] });
    const blob = await cloth.export('glb', { duration: 0.6, fps: 100 });
    const bytes = Buffer.from(await bytesOf(blob));
    expect(await validationErrors(bytes)).to.deep.equal([]);
    expect((await cloth.snapshot()).step).to.equal(60);
    await cloth.reset();
    const pointsAt = await play(blob);
    const { rms, most } = await errorOf(cloth, pointsAt, 60);
    const { nodes, meshes } = JSON.parse(bytes.subarray(20, 20 + bytes.readUInt32LE(12)));
    expect(rms).to.be.below(0.0007).and.closeTo(nodes[0].extras.rmsError, 2e-5);
    expect(most).to.be.closeTo(nodes[0].extras.maxError, 2e-5);
    expect(meshes[0].weights).to.have.length.below(30);
    expect(Math.max(...movesBetween(pointsAt(0).flat(2), pointsAt(0.6).flat(2)))).to.be.above(0.1);
  });

  it('closes a loop with no jump, with a finer surface too', async () => {
    const cloth = await start({ ...FLAG, edgeLength: 0.1, detail: 'smooth', settle: 0.5 });
    const pointsAt = await play(await cloth.export('glb', { duration: 1, fps: 30, loop: true }));
    const apart = (a, b) => Math.max(...movesBetween(pointsAt(a).flat(2), pointsAt(b).flat(2)));
    expect(pointsAt(0)[0]).to.have.length.above(10 * cloth.loaded.vertices);
    expect(apart(0, 1)).to.be.below(1e-6);
    expect(apart(29 / 30, 1) / apart(0, 1 / 30)).to.be.within(0.5, 1.5);
    expect(apart(0, 0.5)).to.be.above(0.03);
  });

  it('has the colliders that are drawn, posed or placed', async () => {
    const src = slabs({
      Slide: [
        [
          LOWER,
          'translation',
          [0, 1],
          [
            [0, 0, 0],
            [0.4, 0, 0],
          ],
        ],
      ],
    }).glb();
    const colliders = [
      { src, animation: 'Slide' },
      { shape: 'box', size: 0.1, position: '1 0 0; 1 1 0' },
      { shape: 'sphere', position: [5, 0, 0], invisible: true },
    ];
    const cloth = await start({
      shape: 'sheet',
      size: 0.1,
      edgeLength: 0.05,
      rotation: LEVEL,
      position: [0, 0.01, 0],
      colliders,
    });
    const blob = await cloth.export('glb', { duration: 0.6, colliders: true });
    expect(await validationErrors(await bytesOf(blob))).to.deep.equal([]);
    const [, body, box, ...others] = (await play(blob))(0.6).map((points) => points.flat());
    expect(others).to.deep.equal([]);
    expect(meanOf(body, 0)).to.be.closeTo(0.12, 0.002);
    expect(meanOf(box, 1)).to.be.closeTo(0.6, 0.002);
    expect(await (await cloth.export('obj', { colliders: true })).text()).to.include(
      'o collider-2',
    );
  });

  it('sews a pattern first', async () => {
    const cloth = await start({ src: jsonOf(skirt()), edgeLength: 0.04, colliders: [HIPS] });
    const [points] = (await play(await cloth.export('glb', { duration: 0.05 })))(0);
    expect(new Set(points.map(String)).size).to.be.below(cloth.loaded.vertices);
  });

  it('refuses what it cannot do before it takes a step', async () => {
    const cloth = await start(FLAG);
    for (const [words, ...call] of [
      ["only with 'glb'", 'obj', { duration: 1 }],
      ['in seconds, not 3s', 'glb', { duration: '3s' }],
      ['only with a duration', 'glb', { loop: true }],
      ['from 1 to 240, not 0', 'glb', { duration: 1, fps: 0 }],
      ['not seconds', 'glb', { seconds: 1 }],
      ['shorter duration', 'glb', { duration: 1e6 }],
    ]) {
      expect((await failureOf(cloth.export(...call))).message).to.include(words);
    }
    expect((await cloth.snapshot()).step).to.equal(0);
  });
});

describe("snapshot({ layout: 'render' })", () => {
  const start = useCloths();

  it('has the vertices of the export in their order, through splits and with detail', async () => {
    const pulled = {
      shape: 'sheet',
      size: 0.3,
      edgeLength: 0.05,
      pin: 'left',
      stretchLimit: 'none',
      pins: [{ at: 'right', offset: [0.5, 0, 0] }],
    };
    const cloth = await start({
      pieces: [
        pulled,
        { src: slabs().glb(), edgeLength: 'source', detail: 'smooth', position: [0, 0, 2] },
      ],
    });
    expect((await cloth.step(8)).splits).to.be.above(0);
    const { positions, restPositions, normals, uvs, indices, pieces, step } = await cloth.snapshot({
      layout: 'render',
    });
    const file = await readBeside(await bytesOf(await cloth.export('glb')));
    expect([...positions]).to.deep.equal([...file.positions]);
    expect([...indices]).to.deep.equal([...file.indices]);
    const isNear = (values, size, own) =>
      indices.every((i, c) => Math.abs(values[size * i + 1] - own[size * c + 1]) < 1e-5);
    expect([isNear(normals, 3, file.normals), isNear(uvs, 2, file.uvs)]).to.deep.equal([
      true,
      true,
    ]);
    expect([restPositions.length, pieces.at(-1), step]).to.deep.equal([3 * pieces.length, 1, 8]);
    expect(Math.max(...movesBetween(restPositions, positions))).to.be.closeTo(0.5, 0.1);
    expect((await failureOf(cloth.snapshot({ layout: 'gl' }))).message).to.include(
      "'render', not gl",
    );
  });
});
