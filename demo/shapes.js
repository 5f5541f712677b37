/** The meshes of the stress scenes, as addresses of OBJ files. */

function addressOf(vertices, faces) {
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
