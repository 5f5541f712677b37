/** A dress form, and a dress with a pleated skirt that is cut to fit it. Metres, with the floor at 0. */
import { addressOf, lathe, patch, profileAt, quilt, sample } from './shapes.js';

/** [height, half width, half depth, how far forward], from the hips up. */
const FORM = [
  [0.8, 0.165, 0.112, -0.008],
  [0.89, 0.172, 0.118, -0.01],
  [0.98, 0.15, 0.104, -0.005],
  [1.07, 0.116, 0.084, 0],
  [1.15, 0.128, 0.096, 0.004],
  [1.235, 0.15, 0.116, 0.014],
  [1.31, 0.154, 0.094, 0.002],
  [1.365, 0.174, 0.07, -0.008],
  [1.395, 0.17, 0.06, -0.01],
  [1.42, 0.122, 0.054, -0.01],
  [1.445, 0.062, 0.05, -0.008],
  [1.475, 0.047, 0.046, -0.004],
  [1.525, 0.044, 0.044, 0],
];
const [BOTTOM, TOP] = [FORM[0][0], FORM.at(-1)[0]];
/** Between the form and the dress. */
const EASE = 0.006;
const [HEM, WAIST] = [0.4, 1.07];
/** The width of the belt, and of the band at the hem. */
const TRIM = 0.028;
/** The straps stand between these turns from the front, on each of the four sides. */
const STRAP = [1 / 12, 1 / 8];

const sectionAt = (y) => [1, 2, 3].map((column) => profileAt(FORM, y, column));

/** `turn` goes from 0 to 1, and starts at the back. */
function onSection([width, depth, forward], y, turn, out = 0) {
  const angle = 2 * Math.PI * turn;
  return [-(width + out) * Math.sin(angle), y, forward - (depth + out) * Math.cos(angle)];
}

export function formAddress() {
  const [rings, segments] = [48, 48];
  const points = [];
  const ring = (y, section) => {
    const first = points.length;
    points.push(...sample(segments, (turn) => onSection(section, y, turn)).slice(1));
    return sample(segments, (turn) => first + (Math.round(turn * segments) % segments));
  };
  const cap = (y) => Array(segments + 1).fill(points.push([0, y, 0]) - 1);
  // The rings are closer together towards the shoulders.
  const heights = sample(rings, (t) => TOP - (TOP - BOTTOM) * (1 - t) ** 1.4);
  const rows = [cap(BOTTOM), ...heights.map((y) => ring(y, sectionAt(y))), cap(TOP)];
  const faces = quilt(rows).filter((corners) => new Set(corners).size === 3);
  return addressOf(points, faces);
}

export function standAddress() {
  const foot = sample(8, (t) => [0.012 + 0.16 * (1 - t) ** 3, 0.014 + 0.09 * t ** 2]);
  const knob = sample(8, (t) => [0.017 * Math.sin(Math.PI * t ** 0.8) + 0.004, TOP + 0.04 * t]);
  const pole = [0.3, 0.55, BOTTOM, TOP - 0.01].map((y) => [0.012, y]);
  return lathe([[0.172, 0], ...foot, ...pole, ...knob, [0, TOP + 0.041]], 32);
}

/** The height of the bodice's upper edge. */
function necklineAt(turn) {
  const fromMiddle = Math.abs(((turn + 0.25) % 0.5) - 0.25);
  const inward = Math.max(1 - fromMiddle / STRAP[0], 0);
  const outward = Math.max((fromMiddle - STRAP[1]) / (0.25 - STRAP[1]), 0);
  return 1.32 - 0.06 * inward - 0.075 * Math.sin((Math.PI / 2) * outward);
}

/** Where a strap that is `x` from the middle lies, a share `t` of its way from front to back. */
function overShoulder(x, from, t) {
  const [up, ahead] = [Math.sin(Math.PI * t), Math.cos(Math.PI * t)];
  const isInside = (reach) => {
    const [width, depth, forward] = sectionAt(from + reach * up);
    return Math.hypot(x / width, (reach * ahead - forward) / depth) < 1;
  };
  let reach = 0;
  while (isInside(reach)) reach += 0.0005;
  return [x, from + (reach + EASE) * up, (reach + EASE) * ahead];
}

/**
 * Sunray pleats: they start from nothing at the waist. `pleats` is a multiple of 6.
 * The triangles come as `body` and `trim`.
 */
export function pleatedDress(pleats) {
  const [columns, bodice, skirt] = [4 * pleats, 12, Math.round((WAIST - HEM) / TRIM)];
  const mesh = patch(columns, bodice + skirt, (turn, v) => {
    const row = Math.round(v * (bodice + skirt));
    if (row <= bodice) {
      const belt = WAIST + TRIM;
      const y = row < bodice ? belt + (necklineAt(turn) - belt) * (1 - row / (bodice - 1)) : WAIST;
      return onSection(sectionAt(y), y, turn, EASE);
    }
    const down = (row - bodice) / skirt;
    const flare = 0.055 * (1 - Math.exp(-9 * down)) + 0.17 * down;
    const zigzag = Math.abs(4 * ((turn * pleats) % 1) - 2) - 1;
    const fold = (0.62 / pleats) * down ** 0.5 * zigzag;
    const [width, depth] = sectionAt(WAIST);
    const section = [width, depth + (width - depth) * down, 0];
    return onSection(section, WAIST + (HEM - WAIST) * down, turn, EASE + flare + fold);
  });

  const [neckline] = mesh.grid;
  const [inner, outer] = STRAP.map((turn) => Math.round(turn * columns));
  for (const side of [-1, 1]) {
    const threads = sample(outer - inner, (across) => {
      const n = inner + Math.round(across * (outer - inner));
      const front = neckline[columns / 2 + side * n];
      const back = neckline[side > 0 ? columns - n : n];
      const [x, y] = mesh.points[front];
      const add = (t) => {
        mesh.uvs.push(mesh.uvs[front]);
        return mesh.points.push(overShoulder(x, y, t)) - 1;
      };
      return sample(16, (t) => (t === 0 ? front : t === 1 ? back : add(t)));
    });
    mesh.faces.push(...quilt(side > 0 ? threads.toReversed() : threads));
  }
  const isTrim = (corners) =>
    corners.every((i) => mesh.points[i][1] < HEM + 1.1 * TRIM) ||
    corners.every((i) => Math.abs(mesh.points[i][1] - WAIST - TRIM / 2) < 0.6 * TRIM);
  return {
    points: mesh.points,
    // The warp runs straight down, also in the straps.
    uvs: mesh.uvs.map(([u], i) => [u, -mesh.points[i][1]]),
    body: mesh.faces.filter((corners) => !isTrim(corners)),
    trim: mesh.faces.filter(isTrim),
  };
}
