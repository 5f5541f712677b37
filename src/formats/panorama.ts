/** Turns an equirectangular picture into light: one key light that casts shadows, and a sky at five blurs. */
import { addScaled, dot, normalize, pointAt, scaled, type Vector } from '../geometry/vector.ts';

/** Linear red, green and blue, in rows from the top. */
export interface Radiance {
  width: number;
  height: number;
  data: ArrayLike<number>;
  /** The numbers in a pixel. */
  channels: number;
}

export interface Panorama {
  /** Mipmaps in `rgb9e5ufloat`, twice as wide as high: from a mirror's sky to that of a matt surface. */
  levels: Uint32Array<ArrayBuffer>[];
  toKey: Vector;
  /** Its irradiance over π. */
  keyLight: Vector;
}

const WIDTH = 256;
/** The power of the cosine that blurs each level after the second. */
const LOBES = [24, 4, 1];
/** What is brighter than the mean within this cosine of the brightest spot becomes the key light. */
const KEY_CONE = Math.cos((25 * Math.PI) / 180);
/** The largest value of `rgb9e5ufloat`. */
const BRIGHTEST = 65408;

interface Texel {
  way: Vector;
  solidAngle: number;
  radiance: Vector;
}

const NONE: Vector = [0, 0, 0];
const brightnessOf = (radiance: Vector) => dot(radiance, [0.2126, 0.7152, 0.0722]);

/** The mean of the pixels under each texel of a picture that wide. The middle looks along +X, as in three.js. */
function resampled({ width, height, data, channels }: Radiance, columns: number): Texel[] {
  const rows = columns / 2;
  const spanOf = (n: number, count: number, size: number) => {
    const start = Math.floor((n * size) / count);
    return [start, Math.max(Math.floor(((n + 1) * size) / count), start + 1)];
  };
  return Array.from({ length: columns * rows }, (_, n) => {
    const [column, row] = [n % columns, Math.floor(n / columns)];
    const [[left, right], [top, bottom]] = [
      spanOf(column, columns, width),
      spanOf(row, rows, height),
    ];
    const sum = [0, 0, 0];
    for (let y = top; y < bottom; y++) {
      for (let x = left; x < right; x++) {
        for (let k = 0; k < 3; k++) sum[k] += data[channels * (y * width + x) + k];
      }
    }
    const [around, down] = [
      2 * Math.PI * ((column + 0.5) / columns - 0.5),
      (Math.PI * (row + 0.5)) / rows,
    ];
    return {
      way: [Math.sin(down) * Math.cos(around), Math.cos(down), Math.sin(down) * Math.sin(around)],
      solidAngle: (Math.PI / rows) ** 2 * Math.sin(down),
      radiance: scaled(pointAt(sum, 0), 1 / ((right - left) * (bottom - top))),
    };
  });
}

const pictureOf = (texels: Texel[]): Radiance => {
  const height = Math.sqrt(texels.length / 2);
  return {
    width: 2 * height,
    height,
    data: texels.flatMap(({ radiance }) => radiance),
    channels: 3,
  };
};

function blurredTowards(way: Vector, texels: Texel[], power: number): Vector {
  const sum = [0, 0, 0];
  let total = 0;
  for (const texel of texels) {
    const cosine = dot(way, texel.way);
    if (cosine <= 0) continue;
    const weight = cosine ** power * texel.solidAngle;
    for (let k = 0; k < 3; k++) sum[k] += weight * texel.radiance[k];
    total += weight;
  }
  return scaled(pointAt(sum, 0), 1 / total);
}

/** Takes the key light out of the `texels`. */
function takeKey(texels: Texel[]): Omit<Panorama, 'levels'> {
  const coarse = resampled(pictureOf(texels), WIDTH / 8);
  const scores = coarse.map(({ way }) => brightnessOf(blurredTowards(way, coarse, LOBES[0])));
  const spot = coarse[scores.indexOf(Math.max(...scores))].way;
  const mean = brightnessOf(blurredTowards(spot, coarse, 0));
  let [toKey, keyLight] = [scaled(spot, 1e-9), NONE];
  for (const texel of texels) {
    const excess = 1 - mean / brightnessOf(texel.radiance);
    if (!(excess > 0) || dot(spot, texel.way) < KEY_CONE) continue;
    const light = scaled(texel.radiance, (excess * texel.solidAngle) / Math.PI);
    keyLight = addScaled(keyLight, light, 1);
    toKey = addScaled(toKey, texel.way, brightnessOf(light));
    texel.radiance = scaled(texel.radiance, 1 - excess);
  }
  return { toKey: normalize(toKey), keyLight };
}

function pack(radiance: Vector): number {
  const values = radiance.map((x) => Math.min(x, BRIGHTEST));
  const exponent = Math.max(Math.ceil(Math.log2(Math.max(...values) / 511)), -24);
  return values.reduce(
    (word, x, k) => word | (Math.round(x / 2 ** exponent) << (9 * k)),
    (exponent + 24) << 27,
  );
}

export function lightOf(picture: Radiance): Panorama {
  const finest = resampled(picture, WIDTH);
  const key = takeKey(finest);
  const levels = [0, 1, 2, 3, 4].map((n) => resampled(pictureOf(finest), WIDTH >> n));
  const radianceOf = ({ way, radiance }: Texel, n: number) =>
    n < 2 ? radiance : blurredTowards(way, levels[2], LOBES[n - 2]);
  return {
    ...key,
    levels: levels.map((texels, n) =>
      Uint32Array.from(texels, (texel) => pack(radianceOf(texel, n))),
    ),
  };
}
