import { expect } from 'chai';
import { evaluate } from '../support/gpu.js';
import { joined, meanOf, movesBetween } from '../support/meshes.js';
import { closeSafeties, EDGE, openSafety, STILL, triangle } from '../support/safety.js';

/** The local bound of two vertices of equilateral triangles. */
const BOUND = EDGE * Math.SQRT1_2;
/** Metres from the origin, and the roundoff there. */
const FAR = 100;
const ROUNDOFF = FAR * 2 ** -18;

/** Two triangles, one `gap` above the other and `x` from the origin. */
const stack = (gap, x = 0) =>
  openSafety(joined(triangle([0, 0, 0]), triangle([0, 0, EDGE])), {
    place: (point, i) => [point[0] + x, point[1], i < 3 ? 0 : gap],
  });
const gapOf = ({ positions }) => meanOf(positions, 2, 3) - meanOf(positions, 2, 0, 3);
const upper = (move) => ({ by: (i) => (i < 3 ? STILL : move) });
const guardsAt = async (gap, x) => (await (await stack(gap, x)).move()).guards;

describe('the margins', () => {
  afterEach(closeSafeties);

  it('take a pair within 0.1% of its bound for close', async () => {
    expect(await guardsAt(1.0007 * BOUND)).to.be.above(0);
    expect(await guardsAt(1.002 * BOUND)).to.equal(0);
  });

  it('take a pair within the roundoff of its bound for close', async () => {
    expect(await guardsAt(BOUND + 2 * ROUNDOFF, FAR)).to.be.above(0);
    expect(await guardsAt(BOUND + 6 * ROUNDOFF, FAR)).to.equal(0);
  });

  it('let a gap close to the gap floor and no further', async () => {
    const { press, gapFloor } = await stack(0.005);
    expect(gapOf(await press(upper([0, 0, -0.008])))).to.be.within(
      0.999 * gapFloor,
      1.1 * gapFloor,
    );
  });

  it('cut a failing move well short of the gap floor', async () => {
    const { move } = await stack(0.005);
    expect(gapOf((await move(upper([0, 0, -0.008]))).after)).to.be.within(0.0005, 0.0025);
  });

  it('raise the gap floor to four roundoffs far from the origin', async () => {
    const { press } = await stack(0.005, FAR);
    expect(gapOf(await press(upper([0, 0, -0.008])))).to.be.within(3.99 * ROUNDOFF, 5 * ROUNDOFF);
  });

  it('let a gap under the floor open, and not shrink', async () => {
    const { move } = await stack(2e-5);
    const closing = await move(upper([0, 0, -2e-6]));
    expect(closing.after.positions).to.deep.equal(closing.before.positions);
    expect(gapOf((await move(upper([0, 0, 0.001]))).after)).to.be.closeTo(0.00102, 1e-8);
  });

  it('let nothing slide whose gap is within the roundoff', async () => {
    const slideAt = async (gap) => {
      const { before, after } = await (await stack(gap, FAR)).move(upper([0, 0.001, 0]));
      return Math.max(...movesBetween(before.positions, after.positions));
    };
    expect(await slideAt(0.5 * ROUNDOFF)).to.equal(0);
    expect(await slideAt(5 * ROUNDOFF)).to.be.closeTo(0.001, 1e-6);
  });

  it('cannot be shrunk by a normal that is too long', async () => {
    const { press, gapFloor } = await stack(0.005);
    const down = upper([0, 0, -0.008]);
    expect(gapOf(await press({ ...down, distortion: [0, 0, 0, 1000] }))).to.be.above(gapFloor);
    expect(gapOf(await press(down))).to.be.below(1.1 * gapFloor);
  });

  it('know NaN and infinity from every number', async () => {
    const samples = [NaN, Infinity, -Infinity, 3e38, 1e-45, -0].map((y) => [1, y, 1]);
    const results = await evaluate('finite', samples);
    expect(results.map(([isFinite]) => isFinite)).to.deep.equal([0, 0, 0, 1, 1, 1]);
  });
});
