/** Small sewing patterns, and other files that are sewn. */
import { panel, patternOf } from '../../demo/pattern.js';

export const jsonOf = (pattern) => new TextEncoder().encode(JSON.stringify(pattern));

// prettier-ignore
export const rectangle = (width, height) => [[-width / 2, 0], [width / 2, 0], [width / 2, height], [-width / 2, height]];

/** Hips that are 20 cm wide at y = 0, and narrow to 16 cm at 10 cm above and below. */
export const HIPS = { shape: 'sphere', size: '0.2 0.333 0.2' };

/** A band of that `girth` between y = 6 and 10 cm, over a skirt that is `fullness` times as wide. */
export function skirt(girth = 54, fullness = 1.5) {
  const sides = Object.entries({ front: 14, back: -14 });
  const panels = sides.flatMap(([side, z]) => [
    [`band ${side}`, panel(rectangle(girth / 2, 4), [0, 6, z], 'band')],
    [`skirt ${side}`, panel(rectangle((fullness * girth) / 2, 14), [0, -8, z], 'skirt')],
  ]);
  for (const [name, { edges }] of panels)
    if (name.startsWith('band')) edges[2].label = 'lower_interface';
  return patternOf(Object.fromEntries(panels), [
    ...['band', 'skirt'].flatMap((name) =>
      [1, 3].map((edge) => [`${name} front`, edge, `${name} back`, 4 - edge]),
    ),
    ...sides.map(([side]) => [`band ${side}`, 0, `skirt ${side}`, 2]),
  ]);
}

/** Two squares of 20 cm and so many `cells` a side, 10 cm apart, with a line between each two vertices of their rims. */
export function cushion(cells = 6) {
  const [points, quads, lines] = [[], [], []];
  const at = (side, row, column) => (side * (cells + 1) + row) * (cells + 1) + column;
  for (const side of [0, 1]) {
    for (let row = 0; row <= cells; row++) {
      for (let column = 0; column <= cells; column++) {
        points.push([0.2 * (column / cells - 0.5), 0.2 * (row / cells - 0.5), 0.05 - 0.1 * side]);
        if (side === 0 && (row % cells) * (column % cells) === 0)
          lines.push([0, 1].map((n) => at(n, row, column)));
        if (row === cells || column === cells) continue;
        quads.push(
          [
            [0, 0],
            [0, 1],
            [1, 1],
            [1, 0],
          ].map(([up, on]) => at(side, row + up, column + on)),
        );
      }
    }
  }
  return { points, quads, lines };
}
