import { expect } from 'chai';
import { DEFAULT_SETTINGS } from '../../src/scene/scene.ts';
import { slowWarning } from '../../workers/slow-watch.ts';
import { after, play, secondsIn } from '../support/playback.js';

const FIXED = { isTimestepSet: true };
const most = (frames, name) => Math.max(...frames.map((frame) => frame[name]));
/** Firefox looks for finished work on a timer. */
const onTimer = (time) => 100 * Math.ceil(time / 100);

describe('playback', () => {
  it("runs a set timestep as it is, in real time, whatever the display's rate", () => {
    for (const rate of [30, 60, 144]) {
      const frames = after(2000, play({ rate, playing: FIXED }));
      expect(secondsIn(frames)).to.be.closeTo(1, 0.011);
      expect(new Set(frames.map(({ timestep }) => timestep))).to.have.all.keys(0.01);
    }
  });

  for (const [name, replyAt] of [
    ['100 ms late', undefined],
    ['ten times a second', onTimer],
  ]) {
    it(`keeps real time with steps of 2 ms, when replies come ${name}`, () => {
      const frames = after(1000, play({ delayMs: 100, replyAt }));
      expect(secondsIn(frames)).to.be.closeTo(2, 0.002);
      expect(frames.every(({ steps }) => steps === 2)).to.equal(true);
    });

    it(`keeps a slower GPU busy and its queue short, when replies come ${name}`, () => {
      for (const cost of [15, 40, 200]) {
        const frames = after(2000, play({ seconds: 8, stepMs: () => cost, delayMs: 100, replyAt }));
        expect(secondsIn(frames) * cost, `busy at ${cost} ms`).to.be.above(0.9 * 60);
        expect(most(frames, 'queuedMs'), `queue at ${cost} ms`).to.be.below(200 + 2 * cost);
      }
    });
  }

  it('runs a slow device in slow motion, a step at a time', () => {
    const frames = after(1000, play({ stepMs: () => 200 }));
    expect(most(frames, 'steps')).to.equal(1);
    expect(secondsIn(frames)).to.be.closeTo(0.1, 0.011);
    expect(most(frames, 'queuedMs')).to.be.at.most(220);
  });

  it('stops queueing when steps suddenly cost far more, and speeds up when they no longer do', () => {
    const run = play({ seconds: 8, stepMs: (time) => (time > 1000 && time < 4000 ? 100 : 2) });
    expect(most(run.frames, 'queuedMs'), 'three frames').to.be.at.most(3 * 2 * 100);
    expect(secondsIn(after(6000, run))).to.be.closeTo(2, 0.01);
  });

  it('does not catch up after a long stall', () => {
    const isMissed = (time) => time > 1000 && time < 61_000;
    const run = play({ rate: 100, seconds: 62, stepMs: () => 0.1, isMissed, playing: FIXED });
    expect(
      after(1000, run)
        .slice(0, 2)
        .map(({ steps }) => steps),
    ).to.deep.equal([10, 1]);
  });

  it('keeps time while the cloth sleeps', () => {
    const run = play({ stepMs: () => 500, playing: { isAsleep: true } });
    expect(secondsIn(run.frames)).to.be.closeTo(3, 0.002);
    expect(run.warnings).to.deep.equal([]);
  });

  for (const [rate, steps] of [
    [30, 3],
    [60, 2],
    [90, 1],
    [120, 1],
    [144, 1],
  ]) {
    it(`advances each frame by its own time at ${rate} Hz, though the timer counts whole milliseconds`, () => {
      const frames = after(1000, play({ rate, stamp: Math.round }));
      for (const frame of frames) {
        expect(frame.steps).to.equal(steps);
        expect(frame.steps * frame.timestep * rate).to.be.closeTo(1, 0.03);
      }
      expect(secondsIn(frames)).to.be.closeTo(2, 0.002);
    });
  }

  it('makes up for a frame that is missed, with more steps and not longer ones', () => {
    const [frame] = after(2000, play({ isMissed: (time) => time > 2000 && time < 2020 }));
    expect(frame.steps).to.equal(4);
    expect(frame.timestep).to.be.closeTo(1 / 120, 1e-5);
  });

  it('takes whole steps where the device could not keep up with shorter ones', () => {
    const frames = after(1000, play({ rate: 144, stepMs: () => 8 }));
    expect(secondsIn(frames)).to.be.closeTo(2, 0.02);
    expect(frames.every(({ timestep }) => timestep === 0.01)).to.equal(true);
  });
});

describe('the slow warning', () => {
  it('comes once, after two seconds at under half of real time', () => {
    const { warnings } = play({ seconds: 10, stepMs: (time) => (time < 3000 ? 2 : 25) });
    expect(warnings).to.have.length(1);
    expect(warnings[0].time).to.be.within(4900, 5700);
    expect(warnings[0].share).to.be.closeTo(0.4, 0.05);
  });

  it('does not come at over half, for a shorter spell, or for one long stall', () => {
    for (const options of [
      { stepMs: () => 17 },
      { stepMs: (time) => (time % 3000 < 1200 ? 50 : 2) },
      { isMissed: (time) => time > 1000 && time < 7000 },
    ]) {
      expect(play({ seconds: 10, ...options }).warnings).to.deep.equal([]);
    }
  });

  it('names only what the page can still change', () => {
    const messageFor = (edgeLength, settings) =>
      slowWarning(0.2, {
        scene: { pieces: [{ source: { edgeLength } }] },
        settings: { ...DEFAULT_SETTINGS, ...settings },
      }).message;
    expect(messageFor('auto'))
      .to.match(/20% .* edge-length="fit"/)
      .and.not.match(/thickness|timestep/);
    const costly = { timestep: 0.002, pieces: [{ thickness: 0.001 }] };
    expect(messageFor('fit', costly))
      .to.match(/thickness="auto", a longer timestep/)
      .and.not.match(/edge/);
  });
});
