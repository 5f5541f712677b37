import { expect } from 'chai';
import { crossingsOutsidePatches } from '../../bench/characters/wear.mjs';
import { createCloth, RunningCloth, surfaceArea } from '../../build/engine.js';
import { Gltf, utf8 } from '../formats/files.js';
import { BODY, LOWER, ROOT, slabs, turn, UPPER } from '../support/characters.js';
import { device } from '../support/device.js';
import { LEVEL, meanOf, movesBetween, pointsOf, sheet } from '../support/meshes.js';

const moving = (node, times, ...places) => [[node, 'translation', times, places]];
const [HERE, PRESSED, THROUGH] = [
  [0, 0, 0],
  [0, -0.31, 0],
  [0, -0.39, 0],
];
const CLIPS = {
  Slide: moving(LOWER, [0, 1, 2], HERE, [0.2, 0, 0], HERE),
  Kick: moving(LOWER, [0, 0.6, 0.62, 9], HERE, HERE, [0, 0.16, 0], [0, 0.16, 0]),
  Sink: moving(LOWER, [0, 0.6, 0.9, 9], HERE, HERE, [0, -0.4, 0], [0, -0.4, 0]),
  Press: moving(UPPER, [0, 1, 9], HERE, PRESSED, PRESSED),
  Pinch: moving(UPPER, [0, 1, 1.2, 1.6, 9], HERE, THROUGH, THROUGH, HERE, HERE),
  Travel: moving(ROOT, [0, 1], HERE, [0.6, 0, 0]),
  Open: moving(LOWER, [0, 1], HERE, [0.08, 0, 0]),
  Swell: [[BODY, 'weights', [0, 1, 9], [0, 1, 1]]],
  Tilt: [[LOWER, 'rotation', [0, 1], [turn('z', 0), turn('z', 30)]]],
};
const src = slabs(CLIPS).glb();
const PATCH = {
  shape: 'sheet',
  size: 0.12,
  edgeLength: 0.03,
  rotation: LEVEL,
  position: [0, 0.004, 0],
  friction: 1,
};
const scene = (body, piece, more) => ({
  ...{ floor: 'none', airDensity: 0, ...more },
  pieces: [{ ...PATCH, ...piece }],
  colliders: [{ id: 'body', src, friction: 1, ...body }],
});

let [cloth, warnings] = [];
async function start(description) {
  warnings = [];
  cloth = await createCloth(device, description, {
    onWarning: ({ message }) => warnings.push(message),
  });
  return RunningCloth.simulationOf(cloth);
}
afterEach(() => cloth?.destroy());

const clothAt = async (axis) => meanOf((await cloth.snapshot()).positions, axis);
const skinNow = async () => (await cloth.snapshot({ colliders: true })).colliders[0].positions;
/** The middle of the lower slab, or with `1` of the upper. */
async function slabAt(axis, slab = 0) {
  const skin = await skinNow();
  return meanOf(skin, axis, (slab * skin.length) / 6, ((slab + 1) * skin.length) / 6);
}

describe('an animated collider', () => {
  it('lists its clips, and carries cloth by friction at the pace of its clip', async () => {
    await start(scene({ animation: 'Slide', animationSpeed: 0.5 }));
    expect(cloth.loaded.animations).to.deep.equal(Object.keys(CLIPS));
    await cloth.step(150);
    expect(await slabAt(0)).to.be.closeTo(0.15, 1e-5);
    expect(await clothAt(0)).to.be.closeTo(0.15, 0.003);
    expect(await clothAt(1)).to.be.closeTo(0.003, 0.001);
    expect(warnings).to.deep.equal([]);
  });

  for (const [animation, height] of Object.entries({ Kick: 0.2, Swell: 0.05 })) {
    it(`lifts cloth with no crossing: ${animation}`, async () => {
      await start(scene({ animation }, { position: [0, 0.01, 0] }));
      for (let n = 0; n < 63; n++) {
        expect((await cloth.step()).pinched).to.equal(0);
        expect(await cloth.countIntersections()).to.equal(0);
      }
      expect(await clothAt(1)).to.be.above(height);
    });
  }

  for (const [kind, body] of Object.entries({
    skin: { animation: 'Sink' },
    rigid: { position: '0 0 0; 0 0 0; 0 0 0; 0 -0.4 0', duration: 0.9, mesh: 'material(Under)' },
  })) {
    it(`does not pull cloth after it when it drops away: ${kind}`, async () => {
      await start(scene(body));
      await cloth.step(60);
      const height = await clothAt(1);
      await cloth.step(8);
      expect(await slabAt(1)).to.be.below(-0.15);
      expect(height - (await clothAt(1))).to.be.closeTo((9.81 * 0.08 ** 2) / 2, 0.008);
    });
  }

  it('gives way to cloth that it squeezes a little, and keeps its pace', async () => {
    await start(scene({ animation: 'Press' }));
    expect(await cloth.step(102)).to.include({ pinched: 0 });
    expect(await cloth.countIntersections()).to.equal(0);
    expect(await slabAt(1, 1)).to.be.within(0.09, 0.1);
  });

  it('lets go of cloth where it passes through itself, and has let it out when it parts', async () => {
    const simulation = await start(scene({ animation: 'Pinch' }));
    const [area, counts] = [surfaceArea(await cloth.snapshot()), []];
    for (let n = 1; n <= 220; n++) {
      counts.push((await cloth.step()).pinched);
      expect(await crossingsOutsidePatches(simulation)).to.equal(0);
      if (n === 110) expect(await slabAt(1, 1)).to.be.closeTo(0.01, 0.002);
    }
    expect([counts[50], counts[109], counts.at(-1)]).to.deep.equal([0, cloth.loaded.vertices, 0]);
    expect(await cloth.countIntersections()).to.equal(0);
    expect(await clothAt(1)).to.be.closeTo(0.003, 0.002);
    expect(surfaceArea(await cloth.snapshot()) / area).to.be.closeTo(1, 0.01);
  });

  it('blends into a clip, from clip to clip, over a loop that does not close, and back to rest', async () => {
    await start(scene());
    let last = await skinNow();
    const [rest, places] = [last, []];
    for (const [animation, steps] of [
      [null, 2],
      [0, 100],
      ['Open', 180],
      [null, 50],
    ]) {
      await cloth.update(scene({ animation }));
      for (let n = 0; n < steps; n++) {
        await cloth.step();
        const skin = await skinNow();
        expect(Math.max(...movesBetween(last, skin)), `${animation} ${n}`).to.be.below(0.007);
        last = skin;
      }
      places.push(await slabAt(0));
    }
    [0, 0.2, 0.064, 0].forEach((x, n) => expect(places[n]).to.be.closeTo(x, 1e-4));
    expect(Math.max(...movesBetween(rest, last))).to.be.below(1e-5);
  });

  it('takes a pose from script on top of its clip, in its own place and unit', async () => {
    const placed = { position: [0, 0, 0.05], scale: 0.5, animation: 'Slide' };
    await start(scene(placed));
    await cloth.step(60);
    await cloth.update(
      scene({ ...placed, pose: { Upper: { translation: Float32Array.of(0, 0.5, 0) } } }),
    );
    await cloth.step();
    const found = [await slabAt(1, 1), await slabAt(2, 1), await slabAt(0)];
    [0.45, 0.05, 0.061].forEach((x, n) => expect(found[n]).to.be.closeTo(x, 1e-5));
  });

  it('names what there is, once, for a clip, joint or collider that is not there', async () => {
    const bad = scene(
      { animation: 'slide', pose: { Hips: {} } },
      {
        pins: [
          { at: 'top', follow: 'bod' },
          { at: 'bottom', follow: 'body', joint: 'Neck' },
          { at: 'paint(pin)' },
        ],
      },
    );
    await start(bad);
    await cloth.update(bad);
    for (const words of [
      /"slide".*"Slide", "Kick"/,
      /"Hips".*"Root", "Lower"/,
      /"bod".*are body/,
      /"Neck".*"Root"/,
      /paint "pin".*has none/,
    ]) {
      expect(
        warnings.filter((message) => words.test(message)),
        String(words),
      ).to.have.length(1);
    }
    await cloth.update(scene({ pose: { Lower: { rotation: [0, 90, 0] } } }));
    expect(warnings.at(-1)).to.include('"rotation": [0, 0, 0, 1]');
    await cloth.update(
      scene({ src: null, shape: 'sphere', position: [0, -1, 0], animation: 'Slide' }),
    );
    expect(warnings.at(-1)).to.include('no clips');
  });

  it('keeps cloth awake, lets it sleep when held, and starts again on reset', async () => {
    await start(scene({ animation: 'Slide', animationSpeed: 0.0001 }));
    expect((await cloth.step(150)).sleeping).to.equal(0);
    await cloth.update(scene({ animation: 'Slide', animationSpeed: 0 }));
    expect((await cloth.step(80)).sleeping).to.be.above(0);
    await cloth.update(scene({ animation: 'Slide' }));
    const ends = [];
    for (let run = 0; run < 2; run++) {
      await cloth.reset();
      expect(await slabAt(0)).to.be.closeTo(0, 1e-6);
      await cloth.step(60);
      ends.push(await cloth.snapshot({ colliders: true }));
    }
    expect(meanOf(ends[0].positions, 0)).to.be.closeTo(0.12, 0.005);
    expect(ends[1]).to.deep.equal(ends[0]);
  });

  it('settles in the first pose of its clip, and carries on from a saved state and through a new load', async () => {
    const description = scene({ animation: 'Slide' }, {}, { settle: 0.6 });
    const simulation = await start(description);
    await cloth.step(30);
    expect(await slabAt(0)).to.be.closeTo(0.06, 1e-5);
    const saved = await simulation.save();
    await cloth.step(30);
    await simulation.reset(saved);
    expect(await slabAt(0)).to.be.closeTo(0.06, 1e-5);
    await cloth.update({
      ...description,
      colliders: [{ shape: 'sphere', position: [3, 0, 0] }, ...description.colliders],
    });
    await cloth.step(20);
    const { positions, colliders } = await cloth.snapshot({ colliders: true });
    expect(meanOf(colliders[0].positions, 0)).to.be.closeTo(3, 0.01);
    expect(meanOf(colliders[1].positions, 0)).to.be.closeTo(0.05, 1e-5);
    expect(meanOf(positions, 0)).to.be.closeTo(0.1, 0.01);
    expect(warnings).to.deep.equal([]);
  });
});

describe('a body that jumps', () => {
  it('takes its cloth back with a loop that has root motion', async () => {
    await start(scene({ animation: 'Travel' }));
    await cloth.step(90);
    const lead = (await clothAt(0)) - (await slabAt(0));
    const { maxStretch, pinched } = await cloth.step(30);
    expect(await slabAt(0)).to.be.closeTo(0.12, 1e-5);
    expect(await clothAt(0)).to.be.closeTo(0.12 + lead, 0.002);
    expect([maxStretch < 1.01, pinched]).to.deep.equal([true, 0]);
  });

  it('takes what it wears across the room, and leaves other cloth', async () => {
    const others = [
      { ...PATCH, position: [0, 0.004, 0.13], pins: [{ at: 'top' }] },
      { ...PATCH, position: [0, 0.2, -1] },
    ];
    const at = (place) => {
      const description = scene(
        { animation: 'Slide', animationSpeed: 0, ...place },
        { position: [0.1, 0.004, 0] },
        { gravity: [0, 0, 0] },
      );
      return { ...description, pieces: [...description.pieces, ...others] };
    };
    await start(at());
    await cloth.step(5);
    const before = await cloth.snapshot();
    await cloth.update(at({ position: [4, -1, 0], rotation: [0, 90, 0] }));
    expect(await cloth.step(3)).to.include({ pinched: 0, minStepFraction: 1 });
    const wanted = pointsOf(before.positions).flatMap(([x, y, z], i) =>
      before.pieces[i] === 0 ? [4 + z, y - 1, -x] : [x, y, z],
    );
    expect(Math.max(...movesBetween(wanted, (await cloth.snapshot()).positions))).to.be.below(
      0.002,
    );
  });
});

describe('a pin that follows', () => {
  const ALL = 'box(-1 -1 -1 1 1 1)';
  const rotated = ([x, y, z], degrees) => {
    const [cos, sin] = [Math.cos, Math.sin].map((f) => f((degrees * Math.PI) / 180));
    return [cos * x - sin * y, sin * x + cos * y, z];
  };
  const CASES = {
    'the nearest skin': [{ animation: 'Tilt' }, {}, (point) => rotated(point, 18)],
    'a morph target': [{ animation: 'Swell' }, {}, ([x, y, z]) => [x, y + 0.06, z]],
    'a joint, after its own offset': [
      { animation: 'Press' },
      { joint: 'Upper', offset: [0.4, 0, 0] },
      ([x, y, z]) => [x + 0.4, y - 0.186, z],
    ],
    'a rigid collider': [
      { src: null, shape: 'sphere', size: 0.01, rotation: '0 0 0; 0 0 30' },
      {},
      (point) => rotated(point, 18),
    ],
  };
  for (const [name, [body, pin, map]] of Object.entries(CASES)) {
    it(`goes with ${name}, with no lag`, async () => {
      await start(
        scene(body, { position: [0, 0.03, 0], pins: [{ at: ALL, follow: 'body', ...pin }] }),
      );
      await cloth.step(60);
      const { positions, restPositions } = await cloth.snapshot();
      expect(
        Math.max(...movesBetween(pointsOf(restPositions).flatMap(map), positions)),
      ).to.be.below(1e-5);
    });
  }

  it("uses a garment's own weights if it is in the body's file", async () => {
    const garment = {
      shape: null,
      src,
      mesh: 'material(Over)',
      edgeLength: 'source',
      rotation: null,
      position: null,
    };
    await start(
      scene(
        { animation: 'Press', mesh: 'material(Under)' },
        { ...garment, pins: [{ at: ALL, follow: 'body' }] },
      ),
    );
    await cloth.step(60);
    expect(await clothAt(1)).to.be.closeTo(0.4 - 0.186, 1e-5);
    expect(warnings).to.deep.equal([]);
  });

  it('lets its vertices stray by their slack and no farther', async () => {
    await start(
      scene(
        { animation: 'Slide' },
        {
          position: [0, 0.2, 0],
          pins: [{ at: ALL, follow: 'body', joint: 'Lower', slack: '3cm' }],
        },
      ),
    );
    await cloth.step(90);
    const { positions, restPositions } = await cloth.snapshot();
    const places = restPositions.map((x, n) => x + (n % 3 ? 0 : 0.18));
    for (const stray of movesBetween(places, positions)) expect(stray).to.be.closeTo(0.03, 0.001);
  });

  /** A level strip whose paint fades from 1 on the left to 0 in the middle. */
  const strip = sheet(0.4, 0.1, 0.05, { rotation: LEVEL });
  const paint = pointsOf(strip.positions).map(([x]) => Math.min(Math.max(-x / 0.15, 0), 1));
  const painted = () => {
    const file = new Gltf();
    const attributes = {
      POSITION: file.accessor('VEC3', [...strip.positions]),
      _PIN: file.accessor('SCALAR', paint),
    };
    return file.square({ attributes, indices: file.accessor('SCALAR', strip.indices) }).glb();
  };
  const coloured = utf8(
    [
      ...pointsOf(strip.positions).map(
        (point, i) => `v ${point.join(' ')} ${Number(paint[i] === 1)} 0 0`,
      ),
      ...pointsOf(strip.indices).map((corners) => `f ${corners.map((i) => i + 1).join(' ')}`),
    ].join('\n'),
  );

  it('shares out its slack by a paint, through resampling', async () => {
    await start({ src: painted(), edgeLength: 0.03, pins: [{ at: 'paint(pin)', slack: 0.04 }] });
    await cloth.step(80);
    const { positions, restPositions } = await cloth.snapshot();
    const strays = movesBetween(restPositions, positions);
    pointsOf(restPositions).forEach(([x], i) => {
      if (x < -0.18) expect(strays[i]).to.equal(0);
      else if (x < -0.02) expect(strays[i]).to.be.below(0.04 * Math.max(1 + x / 0.15, 0) + 0.004);
      else if (x > 0.1) expect(strays[i]).to.be.above(0.1);
    });
    expect(strays.filter((stray) => stray > 0.005 && stray < 0.035)).to.have.length.above(3);
    expect(warnings).to.deep.equal([]);
  });

  it('holds what the vertex colours of an OBJ file mark', async () => {
    await start({ src: coloured, edgeLength: 'source', pin: 'paint(color)' });
    await cloth.step(20);
    const { positions, restPositions } = await cloth.snapshot();
    expect(movesBetween(restPositions, positions).map((stray) => stray === 0)).to.deep.equal(
      paint.map((value) => value === 1),
    );
  });
});
