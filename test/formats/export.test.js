import { expect } from 'chai';
import { defaultColorOf, PLAIN } from '../../src/mesh/material.ts';
import { blobUrl, quarters, rounded } from './files.js';
import { FOLD, materialOf, roundTripThrough } from './round-trip.js';

const CLAMPED = ['clamp-to-edge', 'clamp-to-edge'];

const pointsOf = ({ positions, indices }) =>
  [...indices].flatMap((i) => [0, 1, 2].map((k) => Math.fround(positions[3 * i + k])));

for (const format of ['glb', 'obj']) {
  const roundTrip = roundTripThrough(format);

  describe(`an export to ${format}`, () => {
    let picture;
    before(
      async () => (picture = { name: 'print', mimeType: 'image/png', bytes: await quarters() }),
    );

    it('loads back with the same triangles and UVs, and a dye for each piece', async () => {
      const moved = {
        positions: FOLD.positions.map((x) => Math.fround(x + 2)),
        indices: FOLD.indices,
      };
      const [first, second] = await roundTrip([FOLD, moved]);
      expect(pointsOf(first)).to.deep.equal(pointsOf(FOLD));
      expect(pointsOf(second)).to.deep.equal(pointsOf(moved));
      expect(first.uvs).to.deep.equal(FOLD.uvs);
      expect(materialOf(first).color).to.deep.equal(defaultColorOf(0));
      expect(materialOf(second).color).to.deep.equal(defaultColorOf(1));
    });

    it('has normals that are sharp only between smoothing numbers', async () => {
      const [smooth, sharp] = await roundTrip([FOLD, { ...FOLD, smoothing: Uint32Array.of(0, 1) }]);
      expect(rounded(sharp.normals.subarray(0, 3))).to.deep.equal([0, 0, 1]);
      expect(rounded(sharp.normals.subarray(12, 15))).to.deep.equal([0, 1, 0]);
      expect(rounded(smooth.normals.subarray(0, 3))).to.deep.equal([0, 0.70711, 0.70711]);
    });

    it('keeps vertex colours, under a white material', async () => {
      const colors = Float32Array.from({ length: 18 }, (_, n) => n / 17);
      const [back] = await roundTrip([{ ...FOLD, colors }]);
      colors.forEach((value, n) => expect(back.colors[n]).to.be.closeTo(value, 2e-4));
      expect(materialOf(back).color).to.deep.equal([1, 1, 1]);
    });

    it('keeps each material, with its pictures and how they are placed', async () => {
      const transform = { offset: [0.25, 0.5], rotation: 0, scale: [2, 4] };
      const maps = {
        color: { picture, wrap: CLAMPED, transform },
        normal: { picture, wrap: CLAMPED },
      };
      const silk = {
        ...PLAIN,
        name: 'silk',
        color: [0.5, 0.25, 1],
        roughness: 0.5,
        normalScale: 2,
        maps,
      };
      const lace = { ...PLAIN, name: 'lace', alpha: 0.5, alphaMode: 'BLEND', metallic: 1 };
      lace.sheen = { color: [0.5, 0.5, 1], roughness: lace.roughness };
      const palette = [undefined, silk, lace];
      const [back] = await roundTrip([{ ...FOLD, palette, materials: Uint32Array.of(1, 2) }]);
      const withoutNames = (material) =>
        JSON.stringify(material, (key, value) => (value?.mimeType ? value.bytes : value));
      expect(JSON.parse(withoutNames(materialOf(back, 0)))).to.deep.equal(
        JSON.parse(withoutNames(silk)),
      );
      expect(materialOf(back, 1)).to.deep.equal(lace);
    });

    it('keeps a turned picture in place', async () => {
      const transform = { offset: [0, 1], rotation: Math.PI / 2, scale: [1, 2] };
      const palette = [{ ...PLAIN, maps: { color: { picture, wrap: CLAMPED, transform } } }];
      const [back] = await roundTrip([{ ...FOLD, palette }]);
      expect(materialOf(back).maps.color.transform).to.deep.equal(
        format === 'glb' ? transform : undefined,
      );
      // (u, 1 − v) goes to (2 (1 − v), 1 − u).
      if (format === 'obj')
        expect(rounded(back.uvs.subarray(0, 6))).to.deep.equal([2, 0, 2, 0.5, 0.5, 0]);
    });

    it('has a texture at its real size, the roughness and sheen of the page, and its variant', async () => {
      const flat = FOLD.uvs.map((x) => 0.2 * x);
      const variants = new Map([['red', { ...PLAIN, color: [1, 0, 0] }]]);
      const look = {
        texture: blobUrl(picture.bytes),
        textureSize: 0.05,
        roughness: 0.25,
        sheen: 1,
      };
      const meshes = [
        { ...FOLD, flat },
        { ...FOLD, palette: [{ ...PLAIN, variants }] },
      ];
      const [sized, varied] = await roundTrip(meshes, [look], { variant: 'red' });
      const { maps, roughness, sheen } = materialOf(sized);
      const repeats = (maps.color.transform?.scale[0] ?? 1) * (sized.uvs[2] - sized.uvs[0]);
      expect(repeats, 'in 10 cm').to.be.closeTo(2, 1e-5);
      expect([roughness, sheen.color]).to.deep.equal([0.25, [1, 1, 1]]);
      expect(materialOf(varied).color).to.deep.equal([1, 0, 0]);
    });

    it("takes the page's colour and texture over the file's", async () => {
      const old = { picture: { ...picture, bytes: await quarters('image/jpeg') }, wrap: CLAMPED };
      const mesh = {
        ...FOLD,
        palette: [{ ...PLAIN, color: [0.5, 0.5, 0.5], maps: { color: old } }],
      };
      const [color, texture] = [[0, 0.5, 0], blobUrl(picture.bytes)];
      const settings = [{ color }, { texture }, { color, texture }, { texture: 'blob:gone' }];
      const looks = (await roundTrip([mesh, mesh, mesh, mesh], settings)).map((back) => {
        const material = materialOf(back);
        return [material.color, material.maps.color.picture.mimeType];
      });
      expect(looks).to.deep.equal([
        [color, 'image/jpeg'],
        [[1, 1, 1], 'image/png'],
        [color, 'image/png'],
        [[0.5, 0.5, 0.5], 'image/jpeg'],
      ]);
    });
  });
}
