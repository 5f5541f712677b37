/** Meshes of implicit surfaces. A field is a function of a point that is negative inside. */

/** The union of two fields, with a fillet of about that `radius`. */
export const blend = (a, b, radius) =>
  Math.min(a, b) - Math.max(radius - Math.abs(a - b), 0) ** 2 / (4 * radius);

/** The field of a limb from `a` to `b`, each of which is a point and then a radius. */
export function limb(a, b) {
  const along = b.map((x, k) => x - a[k]);
  const squared = along[0] ** 2 + along[1] ** 2 + along[2] ** 2;
  return (point) => {
    const share = point.reduce((sum, x, k) => sum + (x - a[k]) * along[k], 0) / squared;
    const [x, y, z, radius] = a.map((from, k) => from + Math.min(Math.max(share, 0), 1) * along[k]);
    return Math.hypot(point[0] - x, point[1] - y, point[2] - z) - radius;
  };
}

/**
 * Surface nets: a vertex in each cell that the surface passes through, and a quad around each edge
 * that it crosses. The mesh is open where it leaves the box from `low` to `high`.
 */
export function meshOf(field, low, high, cell) {
  const counts = low.map((x, k) => Math.round((high[k] - x) / cell));
  const pointAt = (node) => node.map((n, k) => low[k] + ((high[k] - low[k]) * n) / counts[k]);
  const keyOf = ([x, y, z]) => x + (counts[0] + 1) * (y + (counts[1] + 1) * z);
  const nodeAt = (key) => [
    key % (counts[0] + 1),
    Math.floor(key / (counts[0] + 1)) % (counts[1] + 1),
    Math.floor(key / (counts[0] + 1) / (counts[1] + 1)),
  ];
  const values = Array.from({ length: keyOf(counts) + 1 }, (_, key) => field(pointAt(nodeAt(key))));
  const cells = new Map();
  const faces = [];
  values.forEach((value, key) => {
    const node = nodeAt(key);
    for (let axis = 0; axis < 3; axis++) {
      const next =
        node[axis] < counts[axis] ? values[keyOf(node.with(axis, node[axis] + 1))] : value;
      if (value < 0 === next < 0) continue;
      const crossing = pointAt(node.with(axis, node[axis] + value / (value - next)));
      const [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
      const around = [0, 1, 3, 2]
        .map((n) => node.with(u, node[u] - (n & 1)).with(v, node[v] - (n >> 1)))
        .filter((corner) => corner.every((n, k) => n >= 0 && n < counts[k]))
        .map((corner) => {
          if (!cells.has(keyOf(corner)))
            cells.set(keyOf(corner), { number: cells.size, crossings: [] });
          cells.get(keyOf(corner)).crossings.push(crossing);
          return cells.get(keyOf(corner)).number;
        });
      const [a, b, c, d] = value < 0 ? around : around.toReversed();
      if (around.length === 4) faces.push([a, b, c], [a, c, d]);
    }
  });
  // Where the mesh leaves the box, its border runs through the crossings that are on the box.
  const isOnBox = (point) => point.some((x, k) => Math.min(x - low[k], high[k] - x) < 1e-9);
  const middleOf = ({ crossings }) => {
    const taken = crossings.some(isOnBox) ? crossings.filter(isOnBox) : crossings;
    return [0, 1, 2].map((k) => taken.reduce((sum, point) => sum + point[k], 0) / taken.length);
  };
  return { points: [...cells.values()].map(middleOf), faces };
}
