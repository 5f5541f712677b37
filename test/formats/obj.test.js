import { expect } from 'chai';
import fc from 'fast-check';
import { parseObj } from '../../src/formats/obj.ts';
import { cornersOf, surfaceArea } from '../../src/geometry/surface.ts';
import { areaNormal } from '../../src/geometry/vector.ts';
import { ClothError } from '../../src/scene/errors.ts';
import { rounded, utf8 } from './files.js';

const utf16 = (text) => new Uint8Array(Uint16Array.from(text, (c) => c.charCodeAt(0)).buffer);
const utf32 = (text) => new Uint8Array(Uint32Array.from(text, (c) => c.codePointAt(0)).buffer);
const latin1 = (text) => Uint8Array.from(text, (c) => c.charCodeAt(0));
const parse = (input) => parseObj(typeof input === 'string' ? utf8(input) : input);

const VERTICES = 'v 0 0 0\nv 1.5 0 0\nv 1.5 1 0\nv 0 1 0\n';
const QUAD = `${VERTICES}f 1 2 3 4\n`;

describe('the OBJ reader', () => {
  const spellings = {
    'as it is': QUAD,
    'with Windows line ends': QUAD.replaceAll('\n', '\r\n'),
    'with old Mac line ends': QUAD.replaceAll('\n', '\r'),
    'with no last line end': QUAD.trim(),
    'with a byte order mark': `\ufeff${QUAD}`,
    'in UTF-16': utf16(`\ufeff${QUAD}`),
    'in big-endian UTF-16': utf16(`\ufeff${QUAD}`).map((_, n, bytes) => bytes[n ^ 1]),
    'in UTF-16 with no mark': utf16(QUAD),
    'in UTF-32': utf32(`\ufeff# 👗\n${QUAD}`),
    'in big-endian UTF-32': utf32(QUAD).map((_, n, bytes) => bytes[n ^ 3]),
    'in Latin-1': latin1(`# grège\n${QUAD.replaceAll(' ', '\xa0')}`),
    'with what DOS and disks leave at the end': `${QUAD}\x1a\n\0\0\0`,
    'with capitals, and comments close behind': QUAD.toUpperCase().replaceAll('\n', '#\\\n'),
    'with continued lines from Windows': `${VERTICES}f 1 2\\ \r\n3 4`.replace(
      'v 0 0',
      'v 0 \\\r\n0',
    ),
    'with tabs and indents': QUAD.replaceAll(' ', ' \t').replaceAll('\n', ' \n  '),
    'with decimal commas': QUAD.replaceAll('.', ','),
    'with exponents and signs': QUAD.replaceAll('1.5', '+15E-1'),
    'with comments and other statements': `# é\nmtllib C:\\a\\\n${VERTICES}vt 0 0\nFile x\nf 1 2 3 4 # q`,
    'with continued lines': `${VERTICES}f 1 2 \\\n 3 \\\n4`,
    'with texture and normal indices': `${VERTICES}f 1/1 2//1 3/1/1 4/`,
    'with negative indices': `${VERTICES}f -4 -3 -2 -1`,
    'with vertex colours': `${VERTICES.replaceAll('\n', ' 1 0 0\n')}f 1 2 3 4`,
    'with the faces first': `f 1 2 3 4\n${VERTICES}`,
  };
  for (const [name, input] of Object.entries(spellings)) {
    it(`reads a quad ${name}`, () => {
      const { positions, indices } = parse(input);
      expect([...positions]).to.deep.equal([0, 0, 0, 1.5, 0, 0, 1.5, 1, 0, 0, 1, 0]);
      expect([...indices]).to.deep.equal([0, 1, 2, 0, 2, 3]);
    });
  }

  it('covers a concave polygon exactly, with its winding', () => {
    const dart = 'v 0 0 0\nv 2 0 1\nv 4 0 0\nv 2 0 3\n';
    for (const [face, side] of [
      ['f 1 2 3 4', -1],
      ['f 3 2 1 4', 1],
    ]) {
      const surface = parse(dart + face);
      expect(surfaceArea(surface)).to.equal(4);
      for (const t of [0, 1])
        expect(Math.sign(areaNormal(...cornersOf(surface, t))[1])).to.equal(side);
    }
  });

  const faults = [
    ['', 'empty', /empty/],
    [`${VERTICES}l 1 2`, 'empty', /no faces/],
    ['Not found', 'format', /not an OBJ/],
    ['<!DOCTYPE html><title>404</title>', 'format', /web page/],
    ['version https://git-lfs.github.com/spec/v1\n', 'format', /Git LFS/],
    ['glTF\x02\0\0\0', 'format', /glTF/],
    ['Kaydara FBX Binary  \0', 'format', /FBX/],
    [Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 0, 0), 'format', /binary/],
    [`${VERTICES}f 1 2 5`, 'format', /Line 5 .* vertex 5, but the file has 4/],
    [`${VERTICES}f 1 2 -5`, 'format', /Line 5 .* vertex -5/],
    [`${VERTICES}f 0 1 2`, 'format', /Line 5 .*"0"/],
    [`${VERTICES}f 1 2`, 'format', /Line 5 .* fewer than three corners/],
    ['v 0 0 0\nv 1 nan 0', 'format', /Line 2 .*"nan"/],
    ['v 1 -1.#IND 0', 'format', /Line 1 .*"-1.#IND"/],
    ['v 1,234.5 0 0', 'format', /Line 1 .*"1,234.5"/],
    ['v 0 \\\r\n0 0\r\rv 0 0 x', 'format', /Line 4 .*"x"/],
    [`${VERTICES}f 1 2 1.003`, 'format', /Line 5 .*"1.003"/],
    [`${VERTICES}f 1 2 4294967297`, 'format', /Line 5 .* vertex 4294967297/],
    [`${VERTICES}f ${'1 '.repeat(50_001)}`, 'too-large', /corners in one face/],
    ['PK\x03\x04', 'format', /ZIP/],
    ['<?xml version="1.0"?>\n<COLLADA>', 'format', /COLLADA/],
    ['v 1e999 0 0', 'format', /Line 1 .*"1e999"/],
    ['v 1 2', 'format', /Line 1 .* fewer than three coordinates/],
  ];
  for (const [input, code, message] of faults) {
    it(`says ${message}`, () => {
      expect(() => parse(input))
        .to.throw(ClothError, message)
        .with.property('code', code);
    });
  }

  it('reads every number as JavaScript does', () => {
    const digits = fc.stringMatching(/^-?\d{1,12}\.\d{0,12}(e-?\d)?$/);
    const property = fc.property(digits, (text) =>
      Object.is(parse(`v ${text} 0 0\nf 1 1 1`).positions[0], Number(text)),
    );
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });

  it('gives a valid mesh or a ClothError for any damaged file', () => {
    const sound = `${QUAD}v 0 0 1 1 0 0\nvt 0 1\nvn 0 0 1\ng a\nusemtl b\nf 1/1/1 -1/1/1 2/1/1 4/-1/-1 3/1/1`;
    const edit = fc.tuple(
      fc.nat(sound.length),
      fc.nat(3),
      fc.stringMatching(/^[vtnfg\d \r/\\\n#.,e-]{0,4}$/),
    );
    const property = fc.property(fc.array(edit, { maxLength: 4 }), (edits) => {
      const text = edits.reduce(
        (t, [at, cut, put]) => t.slice(0, at) + put + t.slice(at + cut),
        sound,
      );
      try {
        const { positions, indices, uvs = [], normals = [], colors = [] } = parse(text);
        const numbers = [...positions, ...uvs, ...normals, ...colors];
        return numbers.every(Number.isFinite) && indices.every((i) => 3 * i < positions.length);
      } catch (error) {
        return error instanceof ClothError;
      }
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });
});

describe('what the OBJ reader takes besides triangles', () => {
  const UVS = 'vt 0 0\nvt 1 0 0\nvt 1,0 0.5\nvt 0.25\n';

  it('gives each corner its texture coordinates', () => {
    const { uvs } = parse(`${VERTICES}${UVS}f 1/1 2/2/1 3/-2 4/-1`);
    expect([...uvs]).to.deep.equal([0, 0, 1, 0, 1, 0.5, 0, 0, 1, 0.5, 0.25, 0]);
  });

  it('gives none to a face that lacks some, and keeps the face', () => {
    const { uvs, indices } = parse(
      `${VERTICES}${UVS}vt nan 0\nf 1/2 2/3 3\nf 1/2 3/9 4/1\nf 1/2 2/3 4/5`,
    );
    expect([...uvs]).to.deep.equal(Array(18).fill(0));
    expect(indices).to.have.length(9);
  });

  it('gives each corner its normal', () => {
    const { normals } = parse(`${VERTICES}vn 0 0 1\nvn 0 1 0\nf 1//1 2//2 3//-2\nf 1 3 4`);
    expect([...normals]).to.deep.equal([0, 0, 1, 0, 1, 0, 0, 0, 1, ...Array(9).fill(0)]);
  });

  it('makes vertex colours linear, from either range, and white where there are none', () => {
    for (const color of ['1 0.2 0', '255 51 0 255']) {
      const { colors } = parse(`v 0 0 0 1\nv 1 0 0 ${color}\nv 0 1 0\nf 1 2 3`);
      expect(rounded(colors)).to.deep.equal([1, 1, 1, 1, 0.0331, 0, 1, 1, 1]);
    }
  });

  it('numbers materials as they appear', () => {
    const faces = ['', 'usemtl Material #1', 'usemtl Material #2', 'usemtl Material #1'];
    const { materials } = parse(VERTICES + faces.map((line) => `${line}\nf 1 2 3\n`).join(''));
    expect([...materials]).to.deep.equal([0, 1, 2, 1]);
  });

  it('finds a name in any encoding, and prefers a whole name to a word', () => {
    for (const encode of [utf8, utf16, utf32, latin1]) {
      const file = encode(`${VERTICES}o robe grège\nf 1 2 3\no grège # silk\nf 2 3 4`);
      expect([...parseObj(file, ['grège']).indices]).to.deep.equal([1, 2, 3]);
    }
  });

  it('finds a name with the letters that Windows-1252 adds to Latin-1', () => {
    const file = latin1(`${VERTICES}o hem\nf 1 2 3\no \x93\x9cillet\x94 \x80\nf 2 3 4`);
    expect([...parseObj(file, ['“œillet” €']).indices]).to.deep.equal([1, 2, 3]);
  });

  it('tells glTF that has other text before it', () => {
    for (const before of ['// Exported\n', '```json\n']) {
      expect(() => parse(`${before}{"asset": {}}`)).to.throw(
        'glTF with other text before its JSON',
      );
    }
  });

  it('takes objects and groups by name, and lists the names when one is missing', () => {
    const file = utf8(
      `${VERTICES}o Left arm\ng cuff trim\nf 1 2 3\ng lining\nf 2 3 4\no body\nf 1 3 4`,
    );
    const faces = (...names) => [...parseObj(file, names).indices].join('');
    expect(faces('Left arm')).to.equal('012123');
    expect(faces('trim', 'body')).to.equal('012023');
    expect(() => faces('body', 'skirt')).to.throw('no faces under "skirt". It has "Left arm"');
  });
});
