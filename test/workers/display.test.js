import { mock } from 'node:test';
import { expect } from 'chai';
import { Display } from '../../workers/display.ts';

describe("a worker's display", () => {
  const requests = new Set();
  let now, display, times;

  const request = () => display.request((time) => times.push(Math.round(time)));
  const play = () => display.request((time) => (times.push(time), play()));

  function pass(ms) {
    for (let n = 0; n < ms; n++) {
      now++;
      mock.timers.tick(1);
    }
  }

  /** The browser gives the worker a frame. */
  function ownFrame() {
    const due = [...requests];
    requests.clear();
    for (const onFrame of due) onFrame(now);
  }

  beforeEach(() => {
    [now, display, times] = [0, new Display(), []];
    requests.clear();
    mock.timers.enable({ apis: ['setTimeout'] });
    mock.method(performance, 'now', () => now);
    globalThis.requestAnimationFrame = (onFrame) => (requests.add(onFrame), onFrame);
    globalThis.cancelAnimationFrame = (onFrame) => requests.delete(onFrame);
  });

  afterEach(() => {
    mock.reset();
    delete globalThis.requestAnimationFrame;
    delete globalThis.cancelAnimationFrame;
  });

  it("follows the page's frames while they come, and otherwise its own", () => {
    request();
    pass(1);
    ownFrame();
    request();
    pass(1);
    display.tick(performance.timeOrigin + 2);
    request();
    pass(1);
    ownFrame();
    expect(times).to.deep.equal([1, 2]);
    pass(80);
    ownFrame();
    expect(times).to.deep.equal([1, 2, 83]);
  });

  it('adds no frames to those of a slow display', () => {
    play();
    for (let n = 0; n < 4; n++) {
      pass(400);
      ownFrame();
    }
    expect(times).to.deep.equal([400, 800, 1200, 1600]);
  });

  it('takes frames from a timer while the browser gives none, and until it does again', () => {
    play();
    pass(1040);
    expect(times.splice(0)).to.deep.equal([1000, 1016, 1032]);
    expect(requests.size).to.equal(1);
    ownFrame();
    pass(100);
    ownFrame();
    expect(times).to.deep.equal([1040, 1140]);
  });

  it('stops the timer when no frame is wanted', () => {
    request();
    pass(3000);
    expect(requests.size).to.equal(0);
    request();
    pass(100);
    expect(times).to.deep.equal([1000, 3016]);
  });
});
