/** Pictures and materials, as a page sets them. */
import { expect } from 'chai';
import { readMeshes } from '../../src/formats/read.ts';
import { blobUrl, printedSquare, quarters } from '../formats/files.js';
import { hueAt, mount, objOf, photograph, svgOf } from '../support/element.js';
import { tube } from '../support/resample.js';

const SQUARE = 'edge-length="source" camera-orbit="0 90deg auto" paused';
const corners = (picture) =>
  [0.3, 0.7].flatMap((y) => [0.38, 0.62].map((x) => hueAt(picture, x, y))).join(' ');

describe('a 4 cm check', () => {
  const check = svgOf(
    2,
    1,
    '<path d="M0 0h1v1H0z" fill="red"/><path d="M1 0h1v1H1z" fill="#00f"/>',
  );
  const stripes = svgOf(
    2,
    1,
    '<path d="M0 0h2v.5H0z" fill="red"/><path d="M0 .5h2v.5H0z" fill="#00f"/>',
  );
  const garment = tube(48, 4, 0.25, 0.5);
  const inMillimetres = garment.uvs.map((x, n) => x * (n % 2 ? 500 : 1571));
  for (const [name, source] of Object.entries({
    'a sheet': 'shape="sheet" size="0.9 0.5" edge-length="0.1" position="0 0.25 0.25"',
    'a garment whose UVs are in millimetres': `src="${objOf({ ...garment, uvs: inMillimetres })}" edge-length="source"`,
    'one with no UVs': `src="${objOf({ ...garment, uvs: undefined })}" edge-length="source"`,
  })) {
    it(`measures that on ${name}, and is as high as its picture makes it`, async () => {
      const camera = 'camera-orbit="0 90deg 1m" camera-target="0 0.25 0.25" field-of-view="8deg"';
      const { element, seen } = mount(
        `${source} ${camera} texture="${check}" texture-size="4cm" paused`,
      );
      const periodAlong = async (placeAt) => {
        const picture = await photograph(element);
        const { width, height } = picture;
        const isRed = (n) =>
          hueAt(picture, ...placeAt(0.5 + (n - height / 2) / width, n / height)) === 'red';
        const rises = Array.from({ length: height - 1 }, (_, n) => n).filter(
          (n) => !isRed(n) && isRed(n + 1),
        );
        return (
          ((rises.at(-1) - rises[0]) / (rises.length - 1)) * ((2 * Math.tan(Math.PI / 45)) / height)
        );
      };
      expect(await periodAlong((x) => [x, 0.5])).to.be.closeTo(0.04, 0.002);
      element.texture = stripes;
      expect(await periodAlong((_, y) => [0.5, y])).to.be.closeTo(0.02, 0.001);
      expect(seen.warning).to.deep.equal([]);
    });
  }
});

describe('a flag from an SVG', () => {
  const leftHalf = (fill) => svgOf(2, 2, `<path d="M0 0h1v1H0z" fill="${fill}"/>`);

  it('has its print over its colour, shows it through, and has a back print the right way round', async () => {
    const { element, seen } = mount(
      `shape="sheet" edge-length="0.2" pin="left" color="#00f" print="${leftHalf('red')}" camera-orbit="0 90deg 2.2m" camera-target="0 0 0" paused`,
    );
    const from = async (theta) => {
      element.cameraOrbit = `${theta} 90deg 2.2m`;
      return corners(await photograph(element));
    };
    expect([await from(0), await from(180)]).to.deep.equal([
      'red blue blue blue',
      'blue red blue blue',
    ]);
    element.backPrint = leftHalf('lime');
    expect([await from(0), await from(180)]).to.deep.equal([
      'red blue blue blue',
      'green blue blue blue',
    ]);
    expect(seen.warning).to.deep.equal([]);

    const url = URL.createObjectURL(await element.export('glb'));
    const listeners = { signal: new AbortController().signal, warn: expect.fail };
    const [{ palette }] = await readMeshes([{ url, names: [] }], listeners);
    expect(palette[1].maps.color.picture.mimeType).to.equal('image/png');
    expect(seen.warning.map(({ message }) => message).join()).to.match(/leaves out back-print/);
  });

  it('warns of one that is not well-formed, and keeps its colour', async () => {
    const { element, seen } = mount(
      `shape="sheet" edge-length="0.2" color="#00f" print="${blobUrl('<svg><g></svg>')}" paused`,
    );
    expect(hueAt(await photograph(element), 0.5, 0.4)).to.equal('blue');
    expect(seen.warning.map(({ message }) => message).join()).to.match(/cannot draw it as SVG/);
  });
});

describe('a file’s materials', () => {
  it('may have KTX2 pictures, as may the page', async () => {
    const picture = await quarters('image/ktx2');
    const file = printedSquare(picture).with({
      extensionsRequired: ['KHR_texture_basisu'],
      textures: [{ extensions: { KHR_texture_basisu: { source: 0 } } }],
    });
    const { element, seen } = mount(`src="${blobUrl(file.glb())}" pin="top" ${SQUARE}`);
    expect(corners(await photograph(element))).to.equal('red green blue yellow');
    element.texture = blobUrl(picture.slice(0, 100));
    await element.step(0);
    expect(seen.warning.map(({ message }) => message).join()).to.match(/^The texture.*damaged/);
  });

  it('change with variant-name, with no new load', async () => {
    const file = printedSquare(await quarters());
    file.json.materials.push({
      pbrMetallicRoughness: { baseColorFactor: [0, 1, 0, 1], metallicFactor: 0 },
    });
    file.json.meshes[0].primitives[0].extensions = {
      KHR_materials_variants: { mappings: [{ material: 1, variants: [1] }] },
    };
    file.with({
      extensionsUsed: ['KHR_materials_variants'],
      extensions: {
        KHR_materials_variants: { variants: [{ name: 'Print' }, { name: '<b>Moss' }] },
      },
    });
    const { element, seen } = mount(
      `src="${blobUrl(file.glb())}" pin="top" variant-name="<b>Moss" ${SQUARE}`,
    );
    expect((await element.ready).variants).to.deep.equal(['Print', '<b>Moss']);
    expect(corners(await photograph(element))).to.equal('green green green green');
    element.variantName = 'Rust';
    expect(corners(await photograph(element))).to.equal('red green blue yellow');
    expect(seen.load).to.have.length(1);
    expect(seen.warning.map(({ message }) => message)).to.deep.equal([
      'variant-name="Rust" is ignored. It must be one of Print, <b>Moss.',
    ]);
  });
});

describe('environment-image', () => {
  it('takes an ordinary picture, and `neutral` for the studio', async () => {
    const sky = svgOf(2, 1, '<path d="M0 0h2v1H0z" fill="lime"/>');
    const { element, seen } = mount(
      `shape="sheet" edge-length="0.2" pin="top" color="#aaa" environment-image="${sky}" paused`,
    );
    expect(hueAt(await photograph(element), 0.5, 0.5)).to.equal('green');
    element.environmentImage = 'neutral';
    expect(hueAt(await photograph(element), 0.5, 0.5)).to.equal('grey');
    expect(seen.warning).to.deep.equal([]);
  });
});
