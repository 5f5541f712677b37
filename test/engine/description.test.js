import { expect } from 'chai';
import { readDescription } from '../../src/engine/description.ts';
import { identify } from '../../src/engine/identity.ts';
import { FABRICS } from '../../src/scene/fabrics.ts';
import { DEFAULT_SETTINGS } from '../../src/scene/scene.ts';

const SHEET = { shape: 'sheet' };
const TRIANGLE = { positions: [0, 0, 0, 1, 0, 0, 0, 1, 0], indices: [0, 1, 2] };
const plain = (value) => JSON.parse(JSON.stringify(value));

describe('a description', () => {
  it('has the defaults of the markup', () => {
    const { settings, complaints } = readDescription(SHEET);
    expect(plain(settings)).to.deep.equal(DEFAULT_SETTINGS);
    expect(complaints).to.deep.equal([]);
  });

  it('takes a value as data or as the string of its attribute', () => {
    const [data, text] = [
      { size: Float32Array.of(0.5, 2), edgeLength: 0.05, stretchLimit: 0.2, fabric: 'silk' },
      { size: '50cm, 2', edgeLength: '50mm', stretchLimit: '20%', fabric: 'Silk' },
    ].map((piece) => readDescription({ ...SHEET, ...piece }));
    expect([data.scene, data.settings]).to.deep.equal([text.scene, text.settings]);
    expect(data.scene.pieces[0].source).to.deep.include({ size: [0.5, 2], edgeLength: 0.05 });
  });

  it('passes its fabric, units and resolution down, and puts its shorthands first', () => {
    const { scene, settings } = readDescription({
      ...{ ...SHEET, pin: 'top', pins: [{ at: 'left' }], collider: 'https://a.test/body.obj' },
      ...{ fabric: 'denim', damping: 3, units: 'cm', edgeLength: 0.1, color: 'red' },
      pieces: [{ src: 'https://a.test/a.obj', damping: 0 }],
      colliders: [{ shape: 'box' }],
    });
    expect(settings.pieces.map(({ fabric }) => fabric)).to.deep.equal(
      [3, 0].map((damping) => ({ ...FABRICS.denim, damping })),
    );
    expect(settings.pieces.map(({ color }) => color)).to.deep.equal([[1, 0, 0], undefined]);
    expect(settings.pieces[0].pins.map(({ at }) => at[0].side)).to.deep.equal(['top', 'left']);
    expect(scene.pieces[1].source).to.include({ units: 'cm', edgeLength: 0.1 });
    expect(scene.colliders.map(({ source }) => source.kind)).to.deep.equal(['file', 'box']);
  });

  it('names each key and value that it ignores, and keeps the default', () => {
    const { settings, complaints } = readDescription({
      ...{ gravity: [0, NaN, 0], wnid: [1, 0, 0], remesh: false, alt: 'A flag', paused: true },
      ...{ pins: [{ at: 'top' }], color: 'red', size: '1 1' },
      pieces: [
        { ...SHEET, 'edge-length': 0.1, color: 'reddish', texture: [1], pins: [{}] },
        { fabric: 'silk' },
        { src: { ...TRIANGLE, uv: [] }, mesh: 'collar' },
      ],
    });
    const expected = [
      /^wnid is not known.*wind/,
      /^gravity="0 NaN 0" is ignored/,
      /^remesh is ignored. It must be one of auto, off/,
      /^pieces\[0\]\.edge-length .* Did you mean edgeLength\?/,
      /^pieces\[0\]\.texture is ignored/,
      /^pieces\[0\]\.color="reddish" is ignored/,
      /^pieces\[0\]\.pins\[0\] is ignored/,
      /^pieces\[1\] is ignored/,
      /^pieces\[2\]\.src\.uv .* Did you mean uvs\?/,
      /^pieces\[2\]\.mesh is ignored/,
      /^A pin is ignored/,
      /^color is ignored. Pieces do not inherit it/,
    ];
    expect(complaints).to.have.length(expected.length);
    expected.forEach((pattern, n) => expect(complaints[n]).to.match(pattern));
    expect(settings).to.deep.include({ gravity: DEFAULT_SETTINGS.gravity, remesh: true });
  });

  it('is refused if it has the wrong structure, bad triangles or no cloth', () => {
    const mesh = (change) => ({ src: { ...TRIANGLE, ...change } });
    for (const [description, code, message] of [
      ['dress.glb', 'format', /description must be an object/],
      [{ pieces: SHEET }, 'format', /pieces must be an array/],
      [{ ...SHEET, pins: ['top'] }, 'format', /pins\[0\] must be an object/],
      [{ src: Promise.resolve() }, 'format', /src must be .* of type Promise/],
      [mesh({ indices: undefined }), 'format', /src\.indices must be an array/],
      [mesh({ indices: [0, 1] }), 'format', /not a multiple of 3/],
      [mesh({ indices: [1, 2, 3] }), 'format', /indices\[2\] is 3/],
      [mesh({ positions: [0, 0, 0, 1, NaN, 0, 0, 1, 0] }), 'format', /positions\[4\] is NaN/],
      [mesh({ uvs: [0, 0] }), 'format', /3 vertices need 6/],
      [mesh({ indices: [] }), 'empty', /no triangles/],
      [{ piece: [SHEET] }, 'empty', /no cloth.*Did you mean pieces/],
    ]) {
      expect(() => readDescription(description))
        .to.throw(message)
        .with.property('code', code);
    }
  });
});

describe('the colliders of an update', () => {
  const at = (x, id) => ({ shape: 'sphere', position: [x, 0, 0], id });

  /** For each collider `after`, its place `before`, or −1. */
  function placesOf(before, after) {
    const [old, next] = [before, after].map((colliders) =>
      readDescription({ ...SHEET, colliders }),
    );
    const ids = old.scene.colliders.map(({ id }) => id);
    return identify(next, old).scene.colliders.map(({ id }) => ids.indexOf(id));
  }

  it('go by their order as they move, even to one another’s places', () => {
    expect(placesOf([at(0), at(1)], [at(1), at(2)])).to.deep.equal([0, 1]);
  });

  it('stay where they are when others come, go or change places in the list', () => {
    expect(placesOf([at(0), at(1)], [at(1)])).to.deep.equal([1]);
    expect(placesOf([at(0)], [at(1), at(0)])).to.deep.equal([-1, 0]);
    expect(placesOf([at(0), at(1)], [at(1), at(0)])).to.deep.equal([1, 0]);
  });

  it('go by their id if they have one', () => {
    expect(placesOf([at(0, 'a'), at(1, 'b')], [at(0, 'b'), at(1, 'c')])).to.deep.equal([1, -1]);
  });
});
