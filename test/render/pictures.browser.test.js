// Only a browser decodes pictures.
import { expect } from 'chai';
import { loadPicture } from '../../src/render/pictures.ts';
import { Renderer } from '../../src/render/renderer.ts';
import { device } from '../support/device.js';
import { BLUE, furthest, GREEN, GREY, hueOf, pictureOf, RED, setUp, square } from './studio.js';

const quarters = ({ at }) =>
  [0.25, -0.25].flatMap((y) => [-0.25, 0.25].map((x) => hueOf(at(x, y))));
const blocks = (rows) =>
  rows.flatMap((row) => Array(4).fill(row.flatMap((colour) => Array(4).fill(colour))));
const QUARTERED = blocks([
  ['#f00', '#0f0'],
  ['#00f', '#ff0'],
]);

/** A map whose picture has these rows of CSS colours. */
async function mapOf(rows, rest) {
  const context = new OffscreenCanvas(rows[0].length, rows.length).getContext('2d');
  rows.forEach((row, y) =>
    row.forEach((fillStyle, x) => Object.assign(context, { fillStyle }).fillRect(x, y, 1, 1)),
  );
  const bytes = new Uint8Array(await (await context.canvas.convertToBlob()).arrayBuffer());
  const picture = { name: 'test.png', mimeType: 'image/png', bytes };
  return { picture, wrap: ['repeat', 'repeat'], ...rest };
}

describe('normals', () => {
  it('follow a normal map, whose green is up, on both sides', async () => {
    const tilts = blocks([
      ['#2880dc', '#d880dc'],
      ['#80d8dc', '#8028dc'],
    ]);
    const { shoot } = await setUp([
      { mesh: square({ color: GREY, maps: { normal: await mapOf(tilts) } }) },
    ]);
    // The key light is above and to the left of the camera. From behind, left and right change places.
    for (const side of [1, -1]) {
      const { at } = await shoot({ eye: [0, 0, 50 * side] });
      expect(at(-0.25, 0.25)[0] - at(0.25, 0.25)[0]).to.be.above(25);
      expect(side * (at(-0.25, -0.25)[0] - at(0.25, -0.25)[0])).to.be.above(25);
    }
  });
});

describe('materials', () => {
  it('place a picture by its transform and wrap, and give way to the page’s texture', async () => {
    const mapped = async (rest, color) =>
      square({ ...(color && { color }), maps: { color: await mapOf(QUARTERED, rest) } });
    const shown = async (rest) => quarters(await pictureOf(await mapped(rest))).join(' ');
    const transform = { offset: [0.5, 0], rotation: 0, scale: [1, 1] };
    expect(await shown()).to.equal('red green blue yellow');
    expect(await shown({ transform })).to.equal('green red yellow blue');
    const wrap = ['clamp-to-edge', 'repeat'];
    expect(await shown({ transform, wrap })).to.equal('green green yellow yellow');
    // As in the example of KHR_texture_transform, this turns the picture clockwise.
    const turned = { offset: [0, 1], rotation: Math.PI / 2, scale: [1, 1] };
    expect(await shown({ transform: turned })).to.equal('blue red yellow green');

    const { bytes } = (await mapOf(blocks([['#00f', 'transparent']]))).picture;
    const pictures = { texture: await loadPicture(device, bytes, 'rgba8unorm-srgb', 'default') };
    const { shoot } = await setUp([{ mesh: await mapped({}, RED) }]);
    expect(quarters(await shoot({ pictures }))).to.deep.equal(['blue', 'grey', 'blue', 'grey']);
    expect(quarters(await shoot({ pictures, color: GREEN }))[1]).to.equal('green');
  });

  it('average a fine pattern as light, with no moiré', async () => {
    const checks = [
      ['#000', '#fff'],
      ['#fff', '#000'],
    ];
    const transform = { offset: [0, 0], rotation: 0.3, scale: [91, 91] };
    const fine = await pictureOf(square({ maps: { color: await mapOf(checks, { transform }) } }));
    const even = await pictureOf(square({ color: [0.5, 0.5, 0.5] }));
    expect(furthest(fine.pixels, even.pixels)).to.be.below(3);
  });

  it('are cut away, sheer or solid, as their alpha mode says', async () => {
    const color = await mapOf(blocks([['#f004', '#f00']]));
    const alphas = async (alphaMode) => {
      const { at } = await pictureOf(square({ alphaMode, maps: { color } }));
      return [at(-0.25, 0)[3], at(0.25, 0)[3]];
    };
    expect(await alphas('OPAQUE')).to.deep.equal([255, 255]);
    expect(await alphas('MASK')).to.deep.equal([0, 255]);
    expect(await alphas('BLEND')).to.deep.equal([0x44, 255]);
    const gone = square({ alphaMode: 'MASK', alpha: 0 });
    const { pixels } = await pictureOf(gone, { eye: [0, 45, 20], floor: -0.5 });
    expect(new Set(pixels.map(hueOf)), 'and casts no shadow').to.deep.equal(new Set(['clear']));
  });

  it('read each of the other maps', async () => {
    const sheen = { color: [1, 1, 1], roughness: 1 };
    const material = { color: GREY, metallic: 1, emissive: [0, 0, 0.3], sheen };
    const { at } = await pictureOf(square(material));
    const halves = await mapOf(blocks([['#0000', '#fff']]));
    for (const name of [
      'metallicRoughness',
      'occlusion',
      'emissive',
      'sheenColor',
      'sheenRoughness',
    ]) {
      const mapped = await pictureOf(square({ ...material, maps: { [name]: halves } }));
      expect(furthest(mapped.at(0.25, 0), at(0.25, 0)), name).to.be.below(2);
      expect(furthest(mapped.at(-0.25, 0), at(-0.25, 0)), name).to.be.above(5);
    }
  });

  it('warn once of a picture that cannot be decoded, and keep their colour', async () => {
    const map = await mapOf([['#fff']]);
    map.picture.bytes = new TextEncoder().encode('<!doctype html>');
    const maps = { color: map, normal: map, emissive: map };
    const mesh = square({ color: BLUE, emissive: RED, maps });
    const { shoot, warnings } = await setUp([{ mesh }]);
    expect(warnings.map(({ code }) => code)).to.deep.equal(['missing-file']);
    expect(warnings[0].message).to.include('test.png');
    expect(hueOf((await shoot()).at(0, 0))).to.equal('blue');
  });
});

describe('a renderer', () => {
  it('shares its pipelines, and leaves nothing behind, nor does a scene with pictures', async () => {
    const live = new Set();
    let pipelines = 0;
    const watch = (name, see) => {
      device[name] = (descriptor) => see(GPUDevice.prototype[name].call(device, descriptor));
    };
    const track = (made) => {
      const destroy = made.destroy.bind(made);
      live.add(made);
      return Object.assign(made, { destroy: () => (live.delete(made), destroy()) });
    };
    await pictureOf(square({ maps: { color: await mapOf(QUARTERED) } }));
    watch('createBuffer', track);
    watch('createTexture', track);
    watch('createRenderPipelineAsync', (made) => (pipelines++, made));
    try {
      const own = await Renderer.create(device, 'rgba8unorm');
      const mesh = square({ maps: { color: await mapOf(QUARTERED) } });
      const { simulation, shoot } = await setUp([{ mesh }]);
      expect(quarters(await shoot({ renderer: own }))[0]).to.equal('red');
      expect(live.size).to.be.above(10);
      own.destroy();
      simulation.destroy();
    } finally {
      for (const name of Object.keys(device)) delete device[name];
    }
    expect([...live].map(({ label }) => label)).to.deep.equal([]);
    expect(pipelines).to.equal(0);
  });
});
