import { expect } from 'chai';
import { readMaterials } from '../../src/formats/obj/libraries.ts';
import { PLAIN } from '../../src/mesh/material.ts';
import { quarters, utf8 } from './files.js';

const FOLDER = 'https://shop.test/a/';

/** The materials `names` of an OBJ file that names `libraries`, among `files`. */
async function read(files, { libraries = ['m.mtl'], names = ['m'] } = {}) {
  const [warnings, asked] = [[], []];
  const fetch = async (reference, base) => {
    const url = new URL(reference, base).href;
    const path = decodeURIComponent(url.replace(FOLDER, ''));
    asked.push(path);
    if (!(path in files)) throw new Error('It is not there.');
    return { url, bytes: typeof files[path] === 'string' ? utf8(files[path]) : files[path] };
  };
  const request = { url: `${FOLDER}dress.obj`, libraries, attached: '', names };
  const materials = await readMaterials(request, fetch, (warning) => warnings.push(warning));
  return { materials, material: materials.get(names[0]), warnings, asked };
}

describe('the MTL reader', () => {
  let png;
  before(async () => (png = await quarters()));
  const readOne = (text, files) => read({ 'm.mtl': `newmtl m\n${text}`, 'a.png': png, ...files });

  const factors = {
    '': {},
    'KD 0,5 0,25 1 # blue\r\nstray words': { color: [0.5, 0.25, 1] },
    'Kd 0.5 \\\n 0.25 7': { color: [0.5, 0.25, 1] },
    'Kd 0.5': { color: [0.5, 0.5, 0.5] },
    'Kd 255 0 0': { color: [1, 0, 0] },
    'Kd 0 255 255\nKe 20 0.5 0': { color: [0, 1, 1], emissive: [1, 0.5, 0] },
    'Kd spectral a.rfl': {},
    'Ns 250': { roughness: 0.5 },
    'Ns 250\nKs 0 0 0': {},
    'Ns 250\nPr 0.25\nPm 1\nKe 1 0 0': { roughness: 0.25, metallic: 1, emissive: [1, 0, 0] },
    'Tr 0.25': { alpha: 0.75, alphaMode: 'BLEND' },
    'd 1\nTr 1': {},
    'd 0': {},
  };
  for (const [text, expected] of Object.entries(factors)) {
    it(`reads ${JSON.stringify(text)}`, async () => {
      expect((await readOne(text)).material).to.deep.equal({ ...PLAIN, name: 'm', ...expected });
    });
  }

  it('takes an empty file, or one of comments, for a library with no materials', async () => {
    for (const text of ['', '\ufeff\r\n', '# Material Count: 0\n']) {
      const { materials, warnings } = await read({ 'm.mtl': text }, { names: [] });
      expect([materials.size, warnings]).to.deep.equal([0, []]);
    }
  });

  it("reads a map's options, and a name that starts with a number", async () => {
    const statement = 'map_Kd -mm 0 1 -s 2 4 1 -o 0.5 0.25 -clamp on -blendu off 2 up.png # print';
    const { maps, color } = (await readOne(`Kd 0 0 0\n${statement}`, { '2 up.png': png })).material;
    expect(maps.color.picture).to.deep.equal({
      name: '2 up.png',
      mimeType: 'image/png',
      bytes: png,
    });
    expect(maps.color.transform).to.deep.equal({
      offset: [0.5, -3.25],
      rotation: 0,
      scale: [2, 4],
    });
    expect(maps.color.wrap).to.deep.equal(['clamp-to-edge', 'clamp-to-edge']);
    expect(color).to.deep.equal([1, 1, 1]);
  });

  const paths = {
    'maps\\\\dress #1 50%.png': 'maps/dress #1 50%.png',
    '"my print.png"': 'my print.png',
    'my%20print.png': 'my print.png',
    'C:\\Users\\é\\b.png': 'b.png',
    '/Users/someone/b.png': 'b.png',
    '../elsewhere/b.png': 'b.png',
  };
  for (const [written, path] of Object.entries(paths)) {
    it(`finds the picture ${written}`, async () => {
      const { material, warnings } = await readOne(`map_Kd ${written}`, { [path]: png });
      expect(warnings).to.deep.equal([]);
      expect(material.maps.color.picture.bytes).to.equal(png);
    });
  }

  it('takes a bump map for normals only if its name says so', async () => {
    const files = { 'a_normal.png': png };
    expect((await readOne('map_Bump a.png', files)).material.maps).to.deep.equal({});
    const { maps, normalScale } = (await readOne('map_Bump -bm 0.5 a_normal.png', files)).material;
    expect([Object.keys(maps), normalScale]).to.deep.equal([['normal'], 0.5]);
  });

  it('reads several libraries, with pictures relative to each, and only those in use', async () => {
    const files = {
      'my dress.mtl':
        'newmtl Material #1\nKd 1 0 0\nnewmtl Material #2\nKd 0 1 0\nnewmtl c\nmap_Kd c.png',
      'more/b.mtl': Uint8Array.from('newmtl Material #2\nnewmtl Soie grège\nmap_Kd b.png', (c) =>
        c.charCodeAt(0),
      ),
      'more/b.png': png,
    };
    const names = ['Material #2', 'Soie grège # trim', 'unknown'];
    const { materials, asked } = await read(files, {
      libraries: ['my dress.mtl more\\b.mtl'],
      names,
    });
    expect([...materials.values()].map(({ name, color }) => [name, color])).to.deep.equal([
      ['Material #2', [0, 1, 0]],
      ['Soie grège # trim', [1, 1, 1]],
    ]);
    expect(asked).to.deep.equal(Object.keys(files));
  });

  it('finds a name that is spelt otherwise, unless another has that very name', async () => {
    const text = 'newmtl Red_Silk\nKd 1 0 0\nnewmtl blue\nKd 0 0 1\nnewmtl Blue\nKd 0 1 1';
    const names = ['RED_SILK', '"red silk"', 'blue', 'Blue'];
    const { materials, warnings } = await read({ 'm.mtl': text }, { names });
    const colors = names.map((name) => materials.get(name).color.join(' '));
    expect(colors).to.deep.equal(['1 0 0', '1 0 0', '0 0 1', '0 1 1']);
    expect(warnings).to.deep.equal([]);
  });

  it('names a map that it does not use', async () => {
    const { warnings } = await readOne('map_Kd a.png\nmap_Ka a.png\nmap_Ks shine.png');
    expect(warnings.map(({ code }) => code)).to.deep.equal(['ignored']);
    expect(warnings[0].message).to.include('"shine.png" as map_ks');
  });

  it('warns of the materials that no library defines', async () => {
    const warningsOf = async (text, names) => (await read({ 'm.mtl': text }, { names })).warnings;
    const unused = (what) =>
      `The file has the material ${what} with no definition, which is not used.`;
    const leftOut = (what) => [
      {
        code: 'missing-file',
        message: `The materials that no MTL file defines are left out: ${what}.`,
      },
      { code: 'ignored', message: unused(what) },
    ];
    expect(await warningsOf('', ['silk', 'wool'])).to.deep.equal(leftOut('"silk" and 1 more'));
    expect(await warningsOf('newmtl silk', ['silk', 'wool'])).to.deep.equal(leftOut('"wool"'));
    expect(await warningsOf('newmtl silk', ['silk', '(null)', 'None', ''])).to.deep.equal([]);
  });

  it('warns once of each file that is missing or is something else', async () => {
    const files = {
      'm.mtl': 'newmtl m\nKd 1 0 0\nmap_Kd x.png\nnorm x.png',
      'page.mtl': '<!doctype html>',
    };
    const { material, warnings } = await read(files, { libraries: ['gone.mtl page.mtl', 'm.mtl'] });
    expect(material).to.deep.include({ color: [1, 0, 0], maps: {} });
    expect(warnings).to.have.deep.members(
      [
        'The MTL file "gone.mtl" is left out. It is not there.',
        'The MTL file "page.mtl" is left out. It is a web page. Check its address.',
        'The texture "x.png" is left out. It is not there.',
      ].map((message) => ({ code: 'missing-file', message })),
    );
  });
});
