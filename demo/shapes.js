/** Ways to make meshes. An address is that of an OBJ file. */

/** A Catmull-Rom curve through one column of a profile, whose first column rises. */
export function profileAt(profile, y, column) {
  const n = Math.max(profile.findIndex(([height]) => height >= y) - 1, 0);
  const slope = (k) => {
    const [a, b] = [profile[k - 1] ?? profile[k], profile[k + 1] ?? profile[k]];
    return (b[column] - a[column]) / (b[0] - a[0]);
  };
  const span = profile[n + 1][0] - profile[n][0];
  const t = (y - profile[n][0]) / span;
  const rise = profile[n + 1][column] - profile[n][column];
  const bulge = (1 - t) * (slope(n) * span - rise) - t * (slope(n + 1) * span - rise);
  return profile[n][column] + t * rise + t * (1 - t) * bulge;
}

/** The triangles between rows of vertex numbers. */
export const quilt = (rows) =>
  rows.slice(1).flatMap((upper, row) =>
    upper.slice(1).flatMap((_, n) => {
      const [a, b, c, d] = [rows[row][n], rows[row][n + 1], upper[n + 1], upper[n]];
      return [
        [a, b, c],
        [a, c, d],
      ];
    }),
  );

/** `make(n / count)` for each n from 0 to `count`. */
export const sample = (count, make) => Array.from({ length: count + 1 }, (_, n) => make(n / count));

/** A mesh of `pointAt(u, v)` over the unit square, with those as its UVs. v points down. */
export function patch(columns, rows, pointAt) {
  const [points, uvs] = [[], []];
  const grid = sample(rows, (v) =>
    sample(columns, (u) => {
      uvs.push([u, v]);
      return points.push(pointAt(u, v)) - 1;
    }),
  );
  return { points, uvs, grid, faces: quilt(grid.toReversed()) };
}

export function addressOf(vertices, faces) {
  const lines = [
    ...vertices.map((point) => `v ${point.map((x) => x.toFixed(6)).join(' ')}`),
    ...faces.map((corners) => `f ${corners.map((i) => i + 1).join(' ')}`),
  ];
  return URL.createObjectURL(new Blob([lines.join('\n')]));
}

/** An open surface of revolution about the Y axis. `profile` has [radius, height] pairs. */
export function lathe(profile, segments) {
  const vertices = profile.flatMap(([radius, y]) =>
    Array.from({ length: segments }, (_, n) => {
      const angle = (2 * Math.PI * n) / segments;
      return [radius * Math.cos(angle), y, radius * Math.sin(angle)];
    }),
  );
  const faces = Array.from({ length: vertices.length - segments }, (_, i) => {
    const next = i - (i % segments) + ((i + 1) % segments);
    return [i, next, next + segments, i + segments];
  });
  return addressOf(vertices, faces);
}

/** Points along a curve over [0, 1], about `spacing` apart, and an odd number of them. */
function evenlyAlong(curve, spacing) {
  const fine = Array.from({ length: 4001 }, (_, n) => curve(n / 4000));
  let run = 0;
  const runs = fine.map((p, n) => (run += n && Math.hypot(...p.map((x, k) => x - fine[n - 1][k]))));
  const count = 2 * Math.round(run / spacing / 2);
  const at = (n) => fine[runs.findIndex((sofar) => sofar >= run * (n / count))];
  return Array.from({ length: count + 1 }, (_, n) => at(n));
}

/** A ribbon of near-equilateral triangles that stands upright along a curve. */
export function ribbon(curve, width, edge) {
  const rows = Math.max(Math.round(width / (edge * Math.sqrt(0.75))), 1);
  const spine = evenlyAlong(curve, edge / 2);
  const last = spine.length - 1;
  const [vertices, faces] = [[], []];
  let below;
  for (let row = 0; row <= rows; row++) {
    // Every other row takes the points in between, and the two ends.
    const places = [...spine.keys()].filter((n) => n % 2 === row % 2 || n === 0 || n === last);
    const line = places.map((place) => {
      const [x, y, z] = spine[place];
      return { place, vertex: vertices.push([x, y + width * (row / rows - 0.5), z]) - 1 };
    });
    for (let i = 0, k = 0; below && (i < below.length - 1 || k < line.length - 1);) {
      const rank = (list, n) =>
        n + 1 < list.length ? list[n].place + list[n + 1].place : Infinity;
      const base = [line[k].vertex, below[i].vertex];
      faces.push([...base, (rank(below, i) < rank(line, k) ? below[++i] : line[++k]).vertex]);
    }
    below = line;
  }
  return addressOf(vertices, faces);
}
