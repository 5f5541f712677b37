import { expect } from 'chai';
import { PLAIN } from '../../src/mesh/material.ts';
import { FABRICS } from '../../src/scene/fabrics.ts';
import { run } from '../support/gpu.js';
import { furthest, GREEN, GREY, hueOf, pictureOf, RED, setUp, square } from './studio.js';

const linear = (byte) => ((byte / 255 + 0.055) / 1.055) ** 2.4;

/** A square that is bent back along x = 0, by `slope` on either side. */
function roof(slope) {
  const points = [-0.5, 0, 0.5].flatMap((x) =>
    [-0.5, 0.5].map((y) => [x, y, -slope * Math.abs(x)]),
  );
  const indices = Uint32Array.of(0, 2, 1, 1, 2, 3, 2, 4, 3, 3, 4, 5);
  return { positions: Float64Array.from(points.flat()), indices };
}

describe('the light', () => {
  it('keeps the colour of cloth that faces the camera, on a clear ground with smooth edges', async () => {
    const { shoot } = await setUp([{ mesh: square(), transform: { rotation: [0, 0, 10] } }]);
    for (const bytes of [
      [51, 102, 204],
      [200, 40, 60],
      [128, 128, 128],
      [220, 190, 150],
      [30, 60, 45],
    ]) {
      const { at, pixels } = await shoot({ color: bytes.map(linear) });
      expect(furthest(at(0, 0), [...bytes, 255]), `${at(0, 0)} for ${bytes}`).to.be.below(10);
      expect(at(0.58, 0.58)).to.deep.equal([0, 0, 0, 0]);
      expect(new Set(pixels.map(([, , , a]) => a)).size, 'shares of a pixel').to.equal(5);
    }
  });

  it('casts soft shadows on cloth and on the floor', async () => {
    const patch = { scale: [0.4, 0.4, 0.4], position: [-0.2, 0.2, 0.2] };
    const { shoot } = await setUp([{ mesh: square() }, { mesh: square(), transform: patch }]);
    const { at } = await shoot({ color: GREY });
    const across = Array.from({ length: 20 }, (_, n) => at(0.08 + 0.02 * n, -0.05)[0]);
    const [dark, lit] = [across[0], across.at(-1)];
    expect(dark).to.be.below(0.75 * lit);
    expect(across.some((value) => value > dark + 10 && value < lit - 10)).to.equal(true);

    const eye = [0, 45, 20];
    const shadow = ({ pixels }) => pixels.filter(([r, , , a]) => r === 0 && a > 0).map((p) => p[3]);
    expect(shadow(await shoot({ eye }))).to.deep.equal([]);
    const alphas = shadow(await shoot({ eye, floor: -0.5 }));
    expect(alphas.length).to.be.above(500);
    expect(new Set(alphas).size, 'shades').to.be.above(30);
  });

  it('brings out sheen at grazing angles', async () => {
    const sheen = { color: RED, roughness: 0.4 };
    const { shoot } = await setUp([{ mesh: square({ color: [0, 0, 0.2], sheen }) }]);
    expect((await shoot()).at(0, 0)[0]).to.be.below(60);
    expect((await shoot({ eye: [49, 0, 10] })).at(0, 0)[0]).to.be.above(140);
  });
});

describe('normals', () => {
  const step = ({ at }) => at(-0.02, 0)[0] - at(0.02, 0)[0];

  it('are the same whichever way triangles are wound, and in a mirror', async () => {
    const mesh = square(undefined, 0.2);
    mesh.positions.forEach((x, n, all) => n % 3 === 0 && (all[n + 2] = -x * x));
    const { pixels } = await pictureOf(mesh);
    const flip = (n) => (Math.floor(n / 3) % 2 ? n + 2 - 2 * (n % 3) : n);
    const mixed = { ...mesh, indices: mesh.indices.map((_, n) => mesh.indices[flip(n)]) };
    expect(furthest((await pictureOf(mixed)).pixels, pixels)).to.be.below(3);
    const mirrored = await setUp([{ mesh, transform: { scale: [-1, 1, 1] } }]);
    expect(furthest((await mirrored.shoot()).pixels, pixels)).to.be.below(3);
  });

  it('are sharp between smoothing groups and along pressed creases, and smooth elsewhere', async () => {
    expect(step(await pictureOf(roof(0.5)))).to.be.within(0, 6);
    const smoothing = Uint32Array.of(0, 0, 1, 1);
    expect(step(await pictureOf({ ...roof(0.5), smoothing }))).to.be.above(25);
    expect(step(await pictureOf(roof(1)))).to.be.above(25);
  });

  it('ignore a third face on an edge', async () => {
    const { positions, indices } = roof(0);
    const finned = {
      positions: Float64Array.of(...positions, 0, 0, -0.4),
      indices: Uint32Array.of(2, 3, 6, ...indices),
    };
    const [plain, { at }] = [await pictureOf(roof(0)), await pictureOf(finned)];
    for (const x of [-0.05, 0.05]) expect(furthest(at(x, 0), plain.at(x, 0))).to.be.below(3);
  });
});

describe('materials', () => {
  it('stay on their triangles through splits, under vertex colours and the page’s colour', async () => {
    const mesh = square(undefined, 0.25);
    const ofFirstCorner = (t, k) => mesh.positions[3 * mesh.indices[3 * t] + k];
    const count = mesh.indices.length / 3;
    mesh.materials = Uint32Array.from({ length: count }, (_, t) => ofFirstCorner(t, 0) > 0);
    mesh.palette = [{ ...PLAIN, color: [1, 1, 0] }];
    mesh.colors = Float32Array.from({ length: 9 * count }, (_, n) =>
      ofFirstCorner(Math.floor(n / 9), 1) > 0 ? 1 : GREEN[n % 3],
    );
    const pin = (side, x) => {
      return { at: [{ kind: 'side', side, text: side }], rotation: [0, 0, 0], offset: [x, 0, 0] };
    };
    const fabric = { ...FABRICS.cotton, stretchLimit: Infinity };
    const pins = [pin('left', -0.4), pin('right', 0.4)];
    const { simulation, shoot } = await setUp([{ mesh, fabric, pins }], { gravity: [0, 0, 0] });
    const hues = ({ at }) => [at(-0.4, 0.3), at(0.4, 0.3), at(-0.4, -0.3)].map(hueOf);
    expect(hues(await shoot())).to.deep.equal(['yellow', 'grey', 'green']);
    expect(hues(await shoot({ color: [0, 1, 1] }))).to.deep.equal(['teal', 'teal', 'green']);

    expect((await run(simulation, 8)).indices.length).to.be.above(1.3 * mesh.indices.length);
    const after = await shoot();
    expect(hues(after)).to.deep.equal(['yellow', 'grey', 'green']);
    for (let x = -0.55; x < 0.55; x += 0.02) expect(after.at(x, 0.1)[3], 'no hole').to.equal(255);
    expect(hueOf((await shoot({ view: 'strain' })).at(0, 0))).to.equal('red');
  });
});

describe('the views', () => {
  const huesIn = ({ pixels }) => [...new Set(pixels.filter((p) => p[3] === 255).map(hueOf))];

  it('show the edges, and cloth at rest as unstrained and untouched', async () => {
    const { shoot } = await setUp([{ mesh: roof(0) }]);
    const { at } = await shoot({ view: 'wireframe' });
    for (const [x, y] of [
      [0, 0.2],
      [-0.25, 0],
    ]) {
      expect(at(x, y)[1]).to.be.below(0.75 * at(-0.1, 0.3)[1]);
    }
    expect(huesIn(await shoot({ view: 'strain' }))).to.deep.equal(['blue']);
    expect(huesIn(await shoot({ view: 'contacts' }))).to.deep.equal(['grey']);
  });

  it('mark contact with the floor, a collider and other cloth', async () => {
    const level = (x, y, z, scale) => ({
      mesh: square(undefined, 0.34),
      transform: { rotation: [-90, 0, 0], position: [x, y, z], scale: [scale, scale, scale] },
    });
    const pieces = [
      level(-0.3, 0, -0.1, 0.3),
      level(-0.3, 0.03, -0.1, 0.3),
      level(0, 0.102, 0.3, 0.2),
    ];
    const { simulation, shoot } = await setUp(
      [...pieces, level(0.35, 0, 0, 0.2), level(0, 0.2, -0.4, 0.2)],
      {
        floor: 0,
        colliders: [{ kind: 'box', size: [0.3, 0.1, 0.3], position: [0, 0.05, 0.3] }],
      },
    );
    await run(simulation, 5);
    const { at } = await shoot({ view: 'contacts', eye: [0, 50, 0.01] });
    const hues = [at(-0.3, 0.1), at(0, -0.3), at(0.35, 0), at(0, 0.4)].map(hueOf);
    expect(hues).to.deep.equal(['yellow', 'blue', 'blue', 'grey']);
  });

  it('mark input that crosses itself, and input that is hidden in a collider', async () => {
    const crossing = { rotation: [0, 80, 0], scale: [0.2, 0.2, 0.2], position: [-0.3, 0.01, 0] };
    const { shoot } = await setUp(
      [{ mesh: square(undefined, 0.1) }, { mesh: square(), transform: crossing }],
      {
        colliders: [{ kind: 'box', size: [0.2, 0.2, 0.2], position: [0.3, 0, 0.02] }],
      },
    );
    const { at } = await shoot({ view: 'contacts' });
    const hues = [at(-0.35, 0), at(0.3, 0), at(0, 0.45)].map(hueOf);
    expect(hues).to.deep.equal(['red', 'purple', 'grey']);
  });
});
