import { expect } from 'chai';
import { writeExr } from 'hdrify/dist/exr/writeExr.js';
import { writeHdr } from 'hdrify/dist/hdr/writeHdr.js';
import { loadEnvironment } from '../../src/render/environment.ts';
import { failureOf } from '../formats/files.js';
import { device } from '../support/device.js';
import { BLUE, furthest, GREEN, GREY, hueOf, NEVER, RED, setUp, square } from './studio.js';

const linear = (byte) => ((byte / 255 + 0.055) / 1.055) ** 2.4;

/** `radianceAt` takes the place in the picture, from the top left. */
function panorama(radianceAt, write = writeHdr) {
  const texel = (n) => [
    ...radianceAt(((n % 128) + 0.5) / 128, (Math.floor(n / 128) + 0.5) / 64),
    1,
  ];
  const data = Float32Array.from(Array.from({ length: 128 * 64 }, (_, n) => texel(n)).flat());
  return write({ width: 128, height: 64, data, linearColorSpace: 'linear-rec709' });
}

describe('a panorama', () => {
  it('that is evenly white shows cloth in its own colour, from HDR and from EXR', async () => {
    const { shoot } = await setUp([
      { mesh: square({ color: [200, 100, 60].map(linear), roughness: 1 }) },
    ]);
    for (const write of [writeHdr, writeExr]) {
      const environment = await loadEnvironment(
        device,
        panorama(() => [1, 1, 1], write),
        NEVER,
      );
      expect(furthest((await shoot({ environment })).at(0, 0), [200, 100, 60, 255])).to.be.below(8);
    }
  });

  it('lights from where its sun is, in its colour, and that casts the shadow', async () => {
    // +X is in the middle of the picture, and +Z a quarter further.
    const isSun = (u, v) => Math.hypot(2 * (u - 0.625), v - 0.5) < 0.03;
    const bytes = panorama((u, v) => (isSun(u, v) ? [150, 0, 0] : [0, 0, 0.3]));
    const environment = await loadEnvironment(device, bytes, NEVER);
    expect(furthest(environment.toKey, [Math.SQRT1_2, 0, Math.SQRT1_2])).to.be.below(0.02);
    const patch = { scale: [0.2, 0.2, 0.2], position: [0, 0, 0.3] };
    const { shoot } = await setUp([{ mesh: square() }, { mesh: square(), transform: patch }]);
    const { at } = await shoot({ color: GREY, environment });
    expect([at(0.3, 0), at(-0.3, 0)].map(hueOf)).to.deep.equal(['red', 'blue']);
  });

  it('that is cut short says so', async () => {
    const bytes = panorama((u) => [u, 1, 1]).slice(0, 30);
    expect((await failureOf(loadEnvironment(device, bytes, NEVER))).message).to.match(
      /not a whole HDR/,
    );
  });
});

describe('exposure and shadow-intensity', () => {
  it('scale the light, and the shadow on the floor', async () => {
    const { shoot } = await setUp([{ mesh: square({ color: GREY }) }]);
    const light = async (exposure) => linear((await shoot({ exposure })).at(0, 0)[0]) + 0.04;
    expect((await light(2)) / (await light(1))).to.be.closeTo(2, 0.06);
    const shadow = async (shadowIntensity) => {
      const { pixels } = await shoot({ shadowIntensity, eye: [0, 45, 20], floor: -0.5 });
      return pixels.reduce((sum, [r, , , a]) => sum + (r === 0 ? a : 0), 0);
    };
    expect(await shadow(0)).to.equal(0);
    expect((await shadow(0.5)) / (await shadow(1))).to.be.closeTo(0.5, 0.03);
  });
});

describe('sheer layers', () => {
  it('blend from back to front, whatever their order in the scene, from either side', async () => {
    const layer = (color, z) => ({
      mesh: square({ color, alpha: 0.7, alphaMode: 'BLEND' }),
      transform: { position: [0, 0, z] },
    });
    const layers = [layer(RED, 0.015), layer(BLUE, 0.01), layer(BLUE, 0.005), layer(GREEN, 0)];
    const pictures = [];
    for (const order of [
      [0, 1, 2, 3],
      [3, 1, 0, 2],
    ]) {
      const { shoot } = await setUp(order.map((n) => layers[n]));
      pictures.push([
        (await shoot()).at(0.1, 0.1),
        (await shoot({ eye: [0, 0, -50] })).at(0.1, 0.1),
      ]);
      expect(pictures.at(-1).map(hueOf)).to.deep.equal(['red', 'green']);
    }
    expect(furthest(...pictures)).to.be.below(2);
  });
});
