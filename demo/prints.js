/** The pictures of the gallery's fabrics. Each resolves to a PNG `Blob`. */

/** `colorAt(u, v)` gives red, green and blue from 0 to 255. v points down. */
function paint(width, height, colorAt) {
  const image = new ImageData(width, height);
  for (let n = 0; n < width * height; n++) {
    const [u, v] = [((n % width) + 0.5) / width, (Math.floor(n / width) + 0.5) / height];
    image.data.set(colorAt(u, v), 4 * n);
    image.data[4 * n + 3] = 255;
  }
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext('2d').putImageData(image, 0, 0);
  return canvas.convertToBlob();
}

const mix = (a, b, t) => a.map((value, k) => value + (b[k] - value) * Math.min(Math.max(t, 0), 1));
/** 1 where `x` is within `half` of `middle`, fading over `blur`. */
const band = (x, middle, half, blur) =>
  Math.min(Math.max(0.5 + (half - Math.abs(x - middle)) / blur, 0), 1);

const [GOLD, IVORY, NAVY] = [
  [250, 196, 70],
  [244, 238, 226],
  [24, 48, 92],
];

/** A normal map of two by two threads in a plain weave. */
export const weave = () =>
  paint(32, 32, (u, v) => {
    const [x, y] = [u, v].map((t) => 2 * Math.PI * t);
    // The height is sin x sin y: each thread rises over one, and dips under the next.
    const normal = [-0.6 * Math.cos(x) * Math.sin(y), 0.6 * Math.sin(x) * Math.cos(y), 1];
    return normal.map((value) => 127.5 * (1 + value / Math.hypot(...normal)));
  });

/** A sun over waves, three wide by two high. */
export const ensign = () =>
  paint(768, 512, (u, v) => {
    const sun = band(Math.hypot(1.5 * u - 0.5, v - 0.42), 0, 0.23, 0.003);
    const depth = v - 0.02 * Math.sin(8 * Math.PI * u);
    const foam = band(depth, 0.7, 0.018, 0.003) + band(depth, 0.82, 0.018, 0.003);
    const sky = mix([214, 78, 52], GOLD, sun);
    return mix(sky, mix(NAVY, IVORY, foam), band(depth, 1, 0.42, 0.003));
  });

/** Checks, where stripes of the warp cross those of the weft. */
export const gingham = () =>
  paint(512, 512, (u, v) => {
    const stripes = band((u * 18.5) % 1, 0.75, 0.25, 0.03) + band((v * 18.5) % 1, 0.75, 0.25, 0.03);
    return mix(IVORY, [44, 88, 160], 0.5 * stripes);
  });
