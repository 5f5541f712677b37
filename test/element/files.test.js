import { expect } from 'chai';
import { blobUrl, compressed, Gltf, printedSquare, quarters } from '../formats/files.js';
import { mount, next, rejectionOf, sleep } from '../support/element.js';

const VERTICES = 'v 0 0 0\nv 0.1 0 0\nv 0.1 0.1 0\nv 0 0.1 0\n';
const TRIANGLE = `${VERTICES}f 1 2 3`;
const STILL = 'paused edge-length="source"';

/** The test server by its other name, which makes it another origin. It sends no CORS headers. */
const OTHER_ORIGIN = `http://localhost:${location.port}`;

const sourceTrianglesOf = async (element, contents) => {
  element.src = blobUrl(contents);
  return (await element.ready).sourceTriangles;
};

describe('files in the element', () => {
  let glb;
  before(async () => (glb = printedSquare(await quarters(), 0.1).glb()));

  // This comes first, while the page has loaded none of them.
  it('loads each optional script only when a file needs it', async () => {
    const loaded = () =>
      performance
        .getEntriesByType('resource')
        .flatMap(({ name }) => /cloth-sim-(gltf|obj|draco|meshopt)\.js/.exec(name)?.[1] ?? []);
    const { element, seen } = mount(STILL);
    const files = [
      [TRIANGLE, 1, 'obj'],
      [glb, 2, 'gltf'],
      [await compressed(glb, 'draco'), 2, 'draco'],
      [await compressed(glb, 'meshopt'), 2, 'meshopt'],
      [`mtllib gone.mtl\n${TRIANGLE}`, 1],
    ];
    const expected = [];
    for (const [contents, triangles, ...script] of files) {
      expect(await sourceTrianglesOf(element, contents)).to.equal(triangles);
      expected.push(...script);
      expect(loaded()).to.deep.equal(expected);
    }
    expect(seen.warning.map(({ code }) => code)).to.deep.equal(['missing-file']);
  });

  it('names the cause of each fault, and loads the next source after it', async () => {
    const faults = [
      [blobUrl('<!doctype html><title>Shop</title>'), 'format', /a web page/],
      [blobUrl('version https://git-lfs.github.com/spec/v1\noid sha256:0'), 'format', /Git LFS/],
      [blobUrl(glb.slice(0, 300)), 'format', /GLB file is truncated: it has 300 of/],
      [blobUrl(`${VERTICES}f 1 2 9`), 'format', /Line 5 .* vertex 9, but the file has 4/],
      [blobUrl(`${VERTICES}v 0 NaN 0`), 'format', /Line 5 .*"NaN", which is not a number/],
      [blobUrl('Kaydara FBX Binary  \0\x1a\0'), 'format', /an FBX file/],
      [`${OTHER_ORIGIN}/LICENSE`, 'fetch', /\(CORS\).*Access-Control-Allow-Origin/],
      [blobUrl(new Gltf().square({ mode: 3 }).glb()), 'empty', /only points or lines/],
      [blobUrl(glb.with(11, 0x7f)), 'too-large', /The limit is/],
    ];
    const { element, seen } = mount(STILL);
    for (const [src, code, message] of faults) {
      element.src = src;
      const error = await rejectionOf(element.ready);
      expect(error.message).to.match(message);
      expect(error.code).to.equal(code);
      expect(await sourceTrianglesOf(element, TRIANGLE)).to.equal(1);
    }
    expect(seen.error).to.have.length(faults.length);
    expect((await element.step(1)).step).to.equal(1);
  });

  it('says so when a policy blocks a script, or its WebAssembly', async () => {
    const dist = `${location.origin}/dist`;
    const policies = [
      [`${dist}/cloth-sim.js`, 'fetch', /Could not load cloth-sim-gltf\.js/],
      [`${dist}/`, 'worker', /draco decoder.*wasm-unsafe-eval/],
    ];
    const src = blobUrl(await compressed(glb, 'draco'));
    for (const [allowed, code, message] of policies) {
      const frame = document.createElement('iframe');
      frame.srcdoc = `
        <meta http-equiv="Content-Security-Policy" content="script-src ${allowed}; worker-src blob:">
        <script type="module" src="/dist/cloth-sim.js"></script><body>`;
      await Promise.all([next(frame, 'load'), document.body.append(frame)]);
      const error = await rejectionOf(mount(`src="${src}"`, frame.contentDocument).element.ready);
      expect(error.message).to.match(message);
      expect(error.code).to.equal(code);
    }
  });

  it('keeps only the last source when it changes in the middle of a load', async () => {
    const { element, seen } = mount(STILL);
    const sources = [
      `mtllib gone.mtl\n${`${VERTICES}f -4 -3 -2\n`.repeat(200_000)}`,
      await compressed(printedSquare(await quarters()).glb(), 'draco'),
    ];
    for (const contents of sources) {
      element.src = blobUrl(contents);
      while ((await next(element, 'progress')).stage !== 'parse');
    }
    expect(await sourceTrianglesOf(element, TRIANGLE)).to.equal(1);
    await sleep(300);
    expect([seen.load.length, seen.error, seen.warning]).to.deep.equal([1, [], []]);
    expect((await element.snapshot()).indices).to.have.length(3);
  });

  it('drops a garment on a body from the same file, in centimetres with Z up', async () => {
    const file = new Gltf()
      .square({}, { name: 'cloth', scale: [2, 2, 1], translation: [0, 0, 53] })
      .square({}, { name: 'table', scale: [100, 100, 1], translation: [-50, -50, 50] });
    const src = blobUrl(file.glb());
    const { element } = mount(`${STILL} src="${src}" mesh="cloth" units="cm" up="z" floor="none"`);
    element.innerHTML = `<cloth-collider src="${src}" mesh="table"></cloth-collider>`;
    await element.step(12);
    const heights = (await element.snapshot()).positions.filter((_, n) => n % 3 === 1);
    expect(heights).to.have.length(4);
    for (const height of heights) expect(height).to.be.within(0.5, 0.515);
  });
});
