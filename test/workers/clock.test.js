import { expect } from 'chai';
import { Clock } from '../../workers/clock.ts';

/** Steps over one second of frames, on a device that takes `stepMs` for each. */
function stepsInASecond(framesPerSecond, stepMs) {
  const clock = new Clock();
  for (let n = 0; n < 20; n++) clock.measured(1, stepMs);
  const batches = Array.from({ length: framesPerSecond + 1 }, (_, frame) =>
    clock.due((1000 * frame) / framesPerSecond, 0.01),
  );
  return { total: batches.reduce((a, b) => a + b), most: Math.max(...batches) };
}

describe('the clock', () => {
  it("runs fixed steps in real time, whatever the display's rate", () => {
    for (const rate of [30, 60, 144]) expect(stepsInASecond(rate, 2).total).to.be.within(99, 100);
  });

  it('runs a slow device in slow motion, a step at a time', () => {
    expect(stepsInASecond(5, 200)).to.deep.equal({ total: 5, most: 1 });
  });

  it('does not catch up after a long stall', () => {
    const clock = new Clock();
    for (let n = 0; n < 20; n++) clock.measured(1, 0.1);
    clock.due(0, 0.01);
    expect(clock.due(60_000, 0.01)).to.equal(10);
    expect(clock.due(60_010, 0.01)).to.equal(1);
  });
});
