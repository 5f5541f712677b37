import { expect } from 'chai';
import { FABRICS } from '../../src/scene/fabrics.ts';
import { furthest, GREY, setUp, square } from './studio.js';

const greens = ({ pixels }) => pixels.map(([, green]) => green);
const mean = (values) => values.reduce((sum, x) => sum + x) / values.length;
const spread = (values) => Math.sqrt(mean(values.map((x) => x * x)) - mean(values) ** 2);

/** The period along a row that is strongest in the picture, in pixels. */
function periodIn(values) {
  const rows = Array.from({ length: 64 }, (_, y) => values.slice(64 * y, 64 * y + 64));
  const power = (cycles) => {
    const part = (row, wave) => mean(row.map((x, n) => x * wave((2 * Math.PI * cycles * n) / 64)));
    return mean(rows.map((row) => Math.hypot(part(row, Math.cos), part(row, Math.sin))));
  };
  const all = Array.from({ length: 28 }, (_, n) => n + 3);
  return 64 / all.reduce((best, cycles) => (power(cycles) > power(best) ? cycles : best));
}

describe('a preset', () => {
  const closeUp = (shoot, preset, half = 0.008) => shoot({ color: GREY, look: { preset }, half });

  it('looks unlike every other from near', async () => {
    const { shoot } = await setUp([{ mesh: square() }]);
    const seen = [];
    for (const preset of Object.keys(FABRICS)) {
      const { pixels } = await closeUp(shoot, preset);
      for (const other of seen) expect(furthest(pixels, other), preset).to.be.above(12);
      seen.push(pixels);
    }
  });

  it('has its threads at their true size, whatever the UVs, and along the grain', async () => {
    const mesh = square();
    const stretched = { ...mesh, uvs: mesh.uvs.map((x, n) => x * (n % 2 ? 900 : 40)) };
    for (const each of [mesh, stretched, { ...mesh, uvs: undefined }]) {
      const { shoot } = await setUp([{ mesh: each }]);
      expect(0.25 * periodIn(greens(await closeUp(shoot, 'denim'))), 'mm').to.be.closeTo(1.6, 0.15);
    }
    const { shoot } = await setUp([{ mesh, transform: { rotation: [0, 0, 90] } }]);
    expect(0.25 * periodIn(greens(await closeUp(shoot, 'denim')))).to.be.closeTo(2.2, 0.2);
  });

  it('fades to its mean colour with distance, with nothing left to shimmer', async () => {
    const { shoot } = await setUp([{ mesh: square() }]);
    for (const preset of ['cotton', 'wool', 'denim', 'jersey']) {
      const [near, far] = [
        greens(await closeUp(shoot, preset)),
        greens(await closeUp(shoot, preset, 0.49)),
      ];
      expect(spread(near), preset).to.be.above(2);
      expect(spread(far), preset).to.be.below(1.5);
      expect(mean(near), preset).to.be.closeTo(mean(far), 6);
    }
  });

  it('gives way to a file’s material', async () => {
    const { shoot } = await setUp([{ mesh: square({ color: GREY }) }]);
    expect((await closeUp(shoot, 'denim')).pixels).to.deep.equal(
      (await closeUp(shoot, 'silk')).pixels,
    );
  });

  it('lets light through where it is thin', async () => {
    const { shoot } = await setUp([{ mesh: square() }]);
    // The key light is then behind the side that the camera sees.
    const view = (preset) =>
      shoot({ color: GREY, look: { preset, sheen: 0, roughness: 1 }, eye: [-45, 0, 12] });
    expect((await view('cotton')).at(0, 0)[1]).to.be.above((await view('leather')).at(0, 0)[1] + 3);
  });
});

describe('roughness and sheen', () => {
  it('override a file’s', async () => {
    const { shoot } = await setUp([{ mesh: square({ color: [0.05, 0.05, 0.05] }) }]);
    const edgeOn = async (sheen) =>
      (await shoot({ look: { sheen }, eye: [49, 0, 10] })).at(0, 0)[0];
    expect(await edgeOn(1)).to.be.above((await edgeOn(0)) + 20);
    const mirroring = async (roughness) =>
      (await shoot({ look: { roughness }, eye: [18, -16, 43] })).at(0, 0)[0];
    expect(await mirroring(0.4)).to.be.above((await mirroring(1)) + 10);
  });
});
