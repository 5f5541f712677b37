import { expect } from 'chai';
import { mount, next, rejectionOf, sleep, SMALL_SHEET, urlOf } from '../support/element.js';

async function expectOneError({ element, seen }, code, message) {
  const error = await rejectionOf(element.ready);
  expect(error.code).to.equal(code);
  expect(error.message).to.match(message);
  expect((await rejectionOf(element.step())).code).to.equal(code);
  await sleep(200);
  expect(seen.error).to.deep.equal([{ code, message: error.message }]);
  expect(seen.load).to.deep.equal([]);
}

/** A page of its own, with the element defined, after `prepare` has changed its window. */
async function frameWith(prepare, head = '') {
  const frame = document.createElement('iframe');
  frame.srcdoc = `${head}<script type="module" src="/dist/cloth-sim.js"></script><body>`;
  await new Promise((resolve) => {
    frame.onload = resolve;
    document.body.append(frame);
  });
  prepare(frame.contentWindow);
  return frame.contentDocument;
}

/** Runs `script` in the worker before the element's own code. */
const inWorker = (script) => (window) => {
  const { Blob } = window;
  window.Blob = class extends Blob {
    constructor(parts, options) {
      super([`${script};`, ...parts], options);
    }
  };
};

describe('errors', () => {
  const files = [
    ['a missing file', '/missing.obj', 'fetch', /missing\.obj.*404/],
    ['an address that leads nowhere', 'blob:nothing', 'fetch', /blob:nothing/],
    ['a web page', urlOf('<!doctype html><p>Hello'), 'format', /web page/],
    ['a broken file', urlOf('v 0 0 0\nv 1 x 0'), 'format', /Line 2/],
    ['a file with no faces', urlOf('v 0 0 0'), 'empty', /no faces/],
  ];
  for (const [name, src, code, message] of files) {
    it(`${name} gives one ${code} error`, () =>
      expectOneError(mount(`src="${src}"`), code, message));
  }

  it('the next source loads normally after an error, which is never unhandled', async () => {
    let unhandled = 0;
    window.addEventListener('unhandledrejection', () => unhandled++);
    const { element, seen } = mount('shape="sheet" edge-length="0.01mm" paused');
    element.reset();
    while (seen.error.length === 0) await sleep(50);
    expect(seen.error[0].code).to.equal('too-large');
    element.edgeLength = '25cm';
    expect((await element.step(1)).step).to.equal(1);
    expect(unhandled).to.equal(0);
  });

  it('a method with no source says so, and does not wait for ever', async () => {
    expect((await rejectionOf(mount('').element.snapshot())).message).to.include('src');
  });

  it('a browser without WebGPU gives one no-webgpu error', async () => {
    const page = await frameWith((window) => delete window.Navigator.prototype.gpu);
    await expectOneError(mount(SMALL_SHEET, page), 'no-webgpu', /does not support WebGPU/);
  });

  it('a worker without an adapter gives one no-webgpu error', async () => {
    const page = await frameWith(inWorker('GPU.prototype.requestAdapter = async () => null'));
    await expectOneError(mount(SMALL_SHEET, page), 'no-webgpu', /adapter/);
  });

  it('a policy that blocks the worker gives one worker error', async () => {
    const policy = `<meta http-equiv="Content-Security-Policy" content="worker-src 'none'">`;
    await expectOneError(
      mount(SMALL_SHEET, await frameWith(() => {}, policy)),
      'worker',
      /worker-src/,
    );
  });

  it('a device that cannot be replaced gives one device-lost error, and the next load tries anew', async () => {
    const loseOnRequest = inWorker(`
      const channel = new BroadcastChannel('device');
      const request = GPUAdapter.prototype.requestDevice;
      let device, refusing;
      channel.onmessage = ({ data }) => {
        refusing = data === 'lose';
        if (refusing) device.destroy();
        else channel.postMessage('mended');
      };
      GPUAdapter.prototype.requestDevice = async function (options) {
        if (refusing) throw new Error('No more devices.');
        return (device = await request.call(this, options));
      }`);
    const { element, seen } = mount(`${SMALL_SHEET} paused`, await frameWith(loseOnRequest));
    await element.ready;
    const channel = new BroadcastChannel('device');
    const stepping = rejectionOf(element.step(1e6));
    await next(element, 'frame');
    channel.postMessage('lose');
    expect((await stepping).code).to.equal('device-lost');
    await sleep(200);
    expect(seen.error.map(({ code }) => code)).to.deep.equal(['device-lost']);
    expect(seen.error[0].message).to.include('No more devices.');

    channel.postMessage('mend');
    await new Promise((resolve) => (channel.onmessage = resolve));
    element.size = '0.1 0.1';
    expect((await element.step(1)).steps).to.equal(1);
  });
});
