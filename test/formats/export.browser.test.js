// Only a browser decodes pictures.
import { expect } from 'chai';
import { PLAIN } from '../../src/mesh/material.ts';
import { blobUrl, quarters } from './files.js';
import { FOLD, materialOf, roundTripThrough } from './round-trip.js';

for (const format of ['glb', 'obj']) {
  const roundTrip = roundTripThrough(format);

  describe(`an export to ${format}`, () => {
    it('turns a WebP picture into a PNG, and is valid with no UVs or with factors out of range', async () => {
      const palette = [{ ...PLAIN, name: 'a #b\nf 1 1 1', color: [2, -1, 0], emissive: [3, 0, 0] }];
      const texture = blobUrl(await quarters('image/webp'));
      const [back] = await roundTrip([{ ...FOLD, uvs: undefined, palette }], [{ texture }]);
      expect(materialOf(back).maps.color.picture.mimeType).to.equal('image/png');
      expect(back.indices).to.have.length(6);
    });
  });
}
