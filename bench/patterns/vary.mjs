/** Makes seeded variations of a pattern. */
import { createHash } from 'node:crypto';

const MOST = { size: 0.1, length: 0.25, shift: 0.03 };

/** Numbers from −1 to 1. */
function randomFrom(seed) {
  let count = 0;
  return () => createHash('sha1').update(`${seed} ${count++}`).digest().readInt32LE() / 2 ** 31;
}

const heightsOf = ({ vertices, translation }) => vertices.map(([, y]) => y + translation[1]);

/** The corners that a panel's hem has: those in its lowest fifth. */
function hemOf(panel) {
  const heights = heightsOf(panel);
  const [low, high] = [Math.min(...heights), Math.max(...heights)];
  return {
    low,
    high,
    corners: [...heights.keys()].filter((i) => heights[i] < low + (high - low) / 5),
  };
}

/** Moves its corners by `map`. An arc keeps its angle. */
function reshape({ vertices, edges }, map) {
  const chordOf = ({ endpoints: [a, b] }) =>
    Math.hypot(...vertices[a].map((x, k) => x - vertices[b][k]));
  const before = edges.map(chordOf);
  vertices.forEach((point, i) => (vertices[i] = map(point, i)));
  edges.forEach((edge, n) => {
    if (edge.curvature?.type === 'circle') edge.curvature.params[0] *= chordOf(edge) / before[n];
  });
}

/**
 * A size scales every panel and its place about the top of the garment, or about its neck if it has a hood or a collar.
 * A length moves the lowest hem. Each panel is then shifted in a direction of its own.
 */
export function vary(given, seed) {
  const random = randomFrom(seed);
  const pattern = structuredClone(given);
  const panels = Object.values(pattern.pattern.panels);
  const [size, length] = [MOST.size, MOST.length].map((most) => 1 + most * random());
  const lowest = Math.min(...panels.map((panel) => hemOf(panel).low));
  const longest = panels.filter(
    (panel) => hemOf(panel).low < lowest + 0.1 * (hemOf(panel).high - lowest),
  );
  const named = Object.entries(pattern.pattern.panels).filter(
    ([name]) => !/hood|collar/.test(name),
  );
  const top = Math.max(...named.map(([, panel]) => hemOf(panel).high));
  const units = pattern.properties.units_in_meter;
  for (const panel of longest) {
    const { low, high, corners } = hemOf(panel);
    // No hem goes under the floor.
    const drop = Math.min((length - 1) * (high - low), low - top + (top - 0.05 * units) / size);
    reshape(panel, ([x, y], i) => [x, corners.includes(i) ? y - drop : y]);
  }
  for (const panel of panels) {
    reshape(panel, (point) => point.map((x) => size * x));
    const way = [random(), random(), random()];
    const shift = (MOST.shift * units * Math.abs(random())) / Math.hypot(...way);
    const [x, y, z] = panel.translation;
    panel.translation = [size * x, top + size * (y - top), z].map(
      (value, k) => value + shift * way[k],
    );
  }
  return { pattern, size, length };
}
