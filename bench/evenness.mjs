/** Measures of a resampled surface. They run in Node and in the tests' browser. */
import * as engine from '../build/engine.js';

const { buildTopology, cornersOf, pointToTriangle, TriangleTree } = engine;

/** As in `shaders/contact/state.wgsl`. */
const LENGTH_MARGIN = 1.001;
/** A boundary has a sharp corner where the triangles at a vertex span less than this many degrees. */
const SHARP_CORNER = 30;

const pointOf = ({ positions: p }, i) => [p[3 * i], p[3 * i + 1], p[3 * i + 2]];
const squared = (a, b) => (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2;
const triangleOf = ({ indices }, t) => [...indices.subarray(3 * t, 3 * t + 3)];
const trianglesOf = ({ indices }) => Array.from({ length: indices.length / 3 }, (_, t) => t);

/** The squared length of the side that faces each corner. */
function sidesOf(surface, t) {
  const [a, b, c] = cornersOf(surface, t);
  return [squared(b, c), squared(c, a), squared(a, b)];
}

const anglesOf = (sides) =>
  sides.map((side, k) => {
    const [p, q] = [sides[(k + 1) % 3], sides[(k + 2) % 3]];
    return (Math.acos(Math.min((p + q - side) / (2 * Math.sqrt(p * q)), 1)) * 180) / Math.PI;
  });

export function meanEdge(surface) {
  const lengths = trianglesOf(surface).flatMap((t) => sidesOf(surface, t).map(Math.sqrt));
  return lengths.reduce((sum, length) => sum + length) / lengths.length;
}

/** In degrees, leaving out the angles at sharp corners of the boundary. */
export function leastAngle(surface) {
  const angles = trianglesOf(surface).flatMap((t) => anglesOf(sidesOf(surface, t)));
  const totals = new Float64Array(surface.positions.length / 3);
  surface.indices.forEach((i, corner) => (totals[i] += angles[corner]));
  return angles
    .filter((_, corner) => totals[surface.indices[corner]] >= SHARP_CORNER)
    .reduce((a, b) => Math.min(a, b), 60);
}

export function distanceTo(surface, tree, point, reach) {
  let nearest = Infinity;
  for (let margin = reach; ; margin *= 2) {
    tree.near([point], margin, (t) => {
      nearest = Math.min(nearest, pointToTriangle(point, ...cornersOf(surface, t)));
    });
    if (nearest <= margin) return nearest;
  }
}

/** The mean distance, by area, from the centres of one's triangles to the other: the worse way. */
export function meanDistance(first, second) {
  const oneWay = (from, to) => {
    const [tree, reach] = [new TriangleTree(to), meanEdge(to) / 50];
    let [sum, total] = [0, 0];
    for (const t of trianglesOf(from)) {
      const [a, b, c] = cornersOf(from, t);
      const centre = a.map((x, k) => (x + b[k] + c[k]) / 3);
      const area = engine.triangleArea(from, t);
      sum += area * distanceTo(to, tree, centre, reach);
      total += area;
    }
    return sum / total;
  };
  return Math.max(oneWay(first, second), oneWay(second, first));
}

/** The vertex pairs that are within their local bound, as in docs/method.md. */
export function closePairs(surface) {
  const count = surface.positions.length / 3;
  const [e, t] = [new Float64Array(count), new Float64Array(count)];
  for (const n of trianglesOf(surface)) {
    const sides = sidesOf(surface, n);
    const widest = Math.min(Math.max(...anglesOf(sides)), 90);
    const radius = Math.max(...sides) / (4 * Math.sin((widest * Math.PI) / 180) ** 2);
    triangleOf(surface, n).forEach((i, k) => {
      e[i] = Math.max(e[i], sides[(k + 1) % 3] / 4, sides[(k + 2) % 3] / 4);
      t[i] = Math.max(t[i], radius);
    });
  }
  const dots = Uint32Array.from({ length: 3 * count }, (_, n) => Math.floor(n / 3));
  const tree = new TriangleTree({ positions: surface.positions, indices: dots });
  const pairs = new Map();
  for (let i = 0; i < count; i++) {
    const point = pointOf(surface, i);
    tree.near([point], LENGTH_MARGIN * Math.sqrt(Math.max(2 * e[i], t[i])), (k) => {
      const bound = LENGTH_MARGIN ** 2 * Math.max(e[i] + e[k], t[i], t[k]);
      if (k === i || squared(point, pointOf(surface, k)) > bound) return;
      pairs.set(Math.min(i, k) * count + Math.max(i, k), [i, k]);
    });
  }
  return [...pairs.values()];
}

/** The guards that the certificate needs at rest, over the number of vertices. */
export function guardsPerVertex(surface) {
  const count = surface.positions.length / 3;
  const { rings, fans } = buildTopology(surface.indices, count);
  const partners = rings.map(() => []);
  for (const [a, b] of closePairs(surface)) {
    partners[a].push(b);
    partners[b].push(a);
  }
  let guards = 0;
  rings.forEach((ring, a) => {
    const faces = new Set(partners[a].flatMap((b) => fans[b]));
    guards += [...faces].filter((face) => !fans[a].includes(face)).length;
    for (const b of ring.filter((other) => other > a)) {
      const edges = new Set();
      for (const c of [...partners[a], ...partners[b]]) {
        for (const d of rings[c]) {
          if (c !== a && c !== b && d !== a && d !== b) {
            edges.add(Math.min(c, d) * count + Math.max(c, d));
          }
        }
      }
      guards += edges.size / 2; // The other edge counts the pair too.
    }
  });
  return guards / count;
}
