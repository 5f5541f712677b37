import { expect } from 'chai';
import { loadGeometry } from '../../src/engine/load.ts';
import { readMeshes } from '../../src/formats/read.ts';
import { usedBox } from '../../src/geometry/surface.ts';
import { DEFAULT_SETTINGS, IDENTITY } from '../../src/scene/scene.ts';
import { blobUrl, failureOf, Gltf, printedSquare, quarters, rounded } from './files.js';

/** A triangle in the XY plane for each name, of that size. */
const objOf = (sizes) =>
  Object.entries(sizes)
    .map(
      ([name, size], z) =>
        `o ${name}\nv 0 0 ${z}\nv ${size} 0 ${z}\nv 0 ${size} ${z}\nf -3 -2 -1\n`,
    )
    .join('');

const widthOf = (surface) => rounded([usedBox(surface).high[0]])[0];

/** Loads pieces and colliders, each given as a part of its source. */
async function load(pieces, colliders = [], earlier) {
  const sourceOf = (part) => ({ kind: 'file', names: [], units: 'auto', up: 'y', ...part });
  const scene = {
    pieces: pieces.map((part, id) => ({
      id,
      source: sourceOf({ edgeLength: 'source', ...part }),
      transform: IDENTITY,
    })),
    colliders: colliders.map((part, id) => ({ id, source: sourceOf(part), scale: [1, 1, 1] })),
  };
  const settings = {
    ...DEFAULT_SETTINGS,
    pieces: pieces.map(() => DEFAULT_SETTINGS.pieces[0]),
    colliders: colliders.map(() => ({ ...IDENTITY, position: [0, 0, -50] })),
  };
  const warnings = [];
  const report = (type, detail) => type === 'warning' && warnings.push(detail);
  const geometry = await loadGeometry(
    { scene, settings },
    { earlier, signal: new AbortController().signal, report },
  );
  const surfaces = [
    ...geometry.pieces.map(({ mesh }) => mesh),
    ...geometry.shapes.map(({ surface }) => surface),
  ];
  return { geometry, warnings, widths: surfaces.map(widthOf) };
}

const read = async (url, warn, signal = new AbortController().signal, report) =>
  (await readMeshes([{ url, names: [] }], { signal, warn }, report))[0];

describe('loading files', () => {
  const { fetch } = globalThis;
  let fetched;
  /** Answers in the network's place. `answer` gives a response, or nothing for the real one. */
  const intercept = (answer = () => {}) => {
    fetched = [];
    globalThis.fetch = async (url, options) => (
      fetched.push(url),
      answer(url) ?? fetch(url, options)
    );
  };
  afterEach(() => (globalThis.fetch = fetch));

  it('fetches a file once for its garments and its body, and guesses one unit for all', async () => {
    const url = blobUrl(objOf({ belt: 6, dress: 120, body: 400 }));
    const part = (name) => ({ url, names: [name] });
    intercept();
    const { widths, warnings } = await load([part('belt'), part('dress')], [part('body')]);
    expect(widths).to.deep.equal([0.06, 1.2, 4]);
    expect(warnings.map(({ code }) => code)).to.deep.equal(['units']);
    expect(fetched).to.deep.equal([url]);
  });

  it('gives a piece that comes later the guess of its file', async () => {
    const url = blobUrl(objOf({ belt: 6, dress: 120 }));
    const [dress, belt] = [
      { url, names: ['dress'] },
      { url, names: ['belt'] },
    ];
    const { geometry } = await load([dress]);
    expect((await load([dress, belt], [], geometry)).widths).to.deep.equal([1.2, 0.06]);
  });

  it("gives a collider the guess of its own file's cloth, and follows a change of cloth", async () => {
    const [inCm, inMm] = [120, 1200].map((size) => ({ url: blobUrl(objOf({ a: size })) }));
    expect((await load([inCm, inMm], [inMm])).widths).to.deep.equal([1.2, 1.2, 1.2]);
    const body = { url: blobUrl(objOf({ a: 200 })) };
    const { geometry, widths } = await load([inCm], [body]);
    intercept();
    expect([widths, (await load([inMm], [body], geometry)).widths]).to.deep.equal([
      [1.2, 2],
      [1.2, 0.2],
    ]);
    expect(fetched).to.deep.equal([inMm.url]);
  });

  it('takes units and up as they are given, for glTF too', async () => {
    const url = blobUrl(new Gltf().square().gltf());
    const { geometry } = await load([{ url, units: 'in', up: 'z' }]);
    const { low, high } = usedBox(geometry.pieces[0].mesh);
    expect(rounded([...low, ...high])).to.deep.equal([0, 0, -0.0254, 0.0254, 0, 0]);
  });

  it('names the file that is at fault among several', async () => {
    const [good, bad] = [objOf({ a: 1 }), 'v x'].map((text) => ({ url: blobUrl(text) }));
    expect((await failureOf(load([good], [bad]))).message).to.include(`${bad.url}: Line 1`);
  });

  it('looks for side files beside the address that a redirect led to', async () => {
    const file = printedSquare('maps/é%20%231.png');
    const files = {
      'https://shop.test/latest': file.gltf('a b.bin'),
      'https://cdn.test/2/a%20b.bin': Uint8Array.from(file.binary),
      'https://cdn.test/2/maps/%C3%A9%20%231.png': await quarters(),
    };
    const redirected = { value: 'https://cdn.test/2/a.gltf' };
    intercept((url) => Object.defineProperty(new Response(files[url]), 'url', redirected));
    await read('https://shop.test/latest', ({ message }) => expect.fail(message));
    expect(fetched).to.deep.equal(Object.keys(files));
  });

  it('says that a blob has no files beside it, but not of a collider', async () => {
    const url = blobUrl(`mtllib a.mtl\nusemtl a\n${objOf({ a: 1 })}`);
    const { warnings } = await load([{ url }, { url: blobUrl(printedSquare('a.png').glb()) }]);
    expect(warnings.map(({ code }) => code)).to.deep.equal(['missing-file', 'missing-file']);
    expect(warnings[0].message).to.match(/"a.mtl".*A blob: address has no files beside it/);
    expect((await load([{ url: blobUrl(objOf({ a: 1 })) }], [{ url }])).warnings).to.deep.equal([]);
    const error = await failureOf(read(blobUrl(new Gltf().square().gltf('a.bin'))));
    expect(error.code).to.equal('fetch');
    expect(error.message).to.match(/"a.bin".*no files beside it/);
  });

  it('refuses a file by the length that its server claims', async () => {
    intercept(() => new Response('', { headers: { 'content-length': 2 ** 31 } }));
    expect(await failureOf(read('https://shop.test/a.obj'))).to.include({ code: 'too-large' });
  });

  it('can be ended in the middle of an OBJ file', async () => {
    const ending = new AbortController();
    const shares = [];
    const report = (share, stage) =>
      stage === 'parse' && shares.push(share) === 2 && ending.abort();
    const url = blobUrl(objOf({ a: 1 }).repeat(400_000));
    expect((await failureOf(read(url, undefined, ending.signal, report))).name).to.equal(
      'AbortError',
    );
    expect(shares).to.have.length(2);
    expect(shares[1]).to.be.below(1);
  });
});
