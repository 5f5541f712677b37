/** Generates a flared dress as OBJ text, in metres, so that the project ships no mesh. */
import { profileAt } from './shapes.js';

/** [height, half width, half depth], from the hem up. */
const PROFILE = [
  [0, 0.3, 0.27],
  [0.25, 0.22, 0.18],
  [0.42, 0.16, 0.115],
  [0.52, 0.125, 0.09],
  [0.66, 0.155, 0.115],
  [0.74, 0.15, 0.095],
];
const HEIGHT = PROFILE.at(-1)[0];
const FLUTES = 9;
const SAMPLES = 360;

function pointAt(y, turn) {
  const angle = 2 * Math.PI * turn;
  const flute = 1 + 0.1 * Math.max(1 - y / 0.5, 0) * Math.cos(FLUTES * angle);
  const [width, depth] = [1, 2].map((column) => flute * profileAt(PROFILE, y, column));
  return [width * Math.sin(angle), y, depth * Math.cos(angle)];
}

/** The turns, from 0 to 1, that cut the ring at height `y` into edges of one length. */
function ringAt(y, edge, shifted) {
  const lengths = [0];
  for (let n = 1; n <= SAMPLES; n++) {
    const [a, b] = [pointAt(y, (n - 1) / SAMPLES), pointAt(y, n / SAMPLES)];
    lengths.push(lengths[n - 1] + Math.hypot(a[0] - b[0], a[2] - b[2]));
  }
  const count = Math.round(lengths[SAMPLES] / edge);
  return Array.from({ length: count }, (_, k) => {
    const along = ((k + shifted / 2) / count) * lengths[SAMPLES];
    const n = lengths.findIndex((length) => length > along) - 1;
    return (n + (along - lengths[n]) / (lengths[n + 1] - lengths[n])) / SAMPLES;
  });
}

/** Triangles between two rings, which may have different numbers of vertices. */
function zip(lower, upper) {
  const turn = ({ turns }, k) => turns[k % turns.length] + Math.floor(k / turns.length);
  const vertex = ({ turns, first }, k) => first + (k % turns.length);
  const faces = [];
  for (let i = 0, k = 0; i < lower.turns.length || k < upper.turns.length;) {
    const base = [vertex(upper, k), vertex(lower, i)];
    const alongLower =
      k === upper.turns.length ||
      (i < lower.turns.length &&
        turn(lower, i) + turn(lower, i + 1) < turn(upper, k) + turn(upper, k + 1));
    faces.push([...base, alongLower ? vertex(lower, ++i) : vertex(upper, ++k)]);
  }
  return faces;
}

export function dressObj(edge) {
  const rows = Math.round(HEIGHT / (0.82 * edge));
  const [vertices, faces] = [[], []];
  let lower;
  for (let row = 0; row <= rows; row++) {
    const y = HEIGHT * (row / rows);
    const ring = { turns: ringAt(y, edge, row % 2), first: vertices.length + 1 };
    for (const turn of ring.turns) vertices.push(pointAt(y, turn).map((x) => x.toFixed(6)));
    if (lower) faces.push(...zip(lower, ring));
    lower = ring;
  }
  const lines = (keyword, rows) => rows.map((row) => `${keyword} ${row.join(' ')}\n`).join('');
  return lines('v', vertices) + lines('f', faces);
}
