/** The pictures of the gallery's fabrics. Each gives a `Blob`, or a promise of one. */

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
export function ensign() {
  const swell = (y) => `M0 ${y}q3.75 -2 7.5 0${'t7.5 0'.repeat(7)}`;
  const foam = [28, 33].map(
    (y) => `<path d="${swell(y)}" fill="none" stroke="rgb(${IVORY})" stroke-width="1.4"/>`,
  );
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 60 40">
    <path d="M0 0H60V40H0z" fill="#d64e34"/><circle cx="20" cy="17" r="9" fill="rgb(${GOLD})"/>
    <path d="${swell(23)}V40H0z" fill="rgb(${NAVY})"/>${foam.join('')}</svg>`;
  return new Blob([svg], { type: 'image/svg+xml' });
}

/** One check, where a stripe of the warp crosses one of the weft. */
export const gingham = () =>
  paint(64, 64, (u, v) =>
    mix(IVORY, [44, 88, 160], (band(u, 0.5, 0.25, 0.03) + band(v, 0.5, 0.25, 0.03)) / 2),
  );

/** Blue bands and a vine on white. */
export const porcelain = () =>
  paint(512, 256, (u, v) => {
    const vine = band(v - 0.07 * Math.sin(12 * Math.PI * u), 0.6, 0.012, 0.006);
    const rings = [0.05, 0.36, 0.4, 0.8, 0.93].map((at) => band(v, at, 0.01, 0.006));
    return mix(IVORY, [30, 60, 150], vine + Math.max(...rings));
  });
