/** Draws small charts side by side, as one SVG picture. */

const [WIDTH, HEIGHT, COLUMNS] = [380, 270, 2];
const PLOT = { left: 56, right: 366, top: 48, bottom: 226 };
const COLOURS = ['#c8402f', '#2a62a8', '#b07a00', '#2e7d4f'];
const INK = '#333';

const text = (x, y, content, attributes = 'text-anchor="middle"') =>
  `<text x="${x.toFixed(1)}" y="${y.toFixed(1)}" ${attributes}>${content}</text>`;

/** An axis has a `label` and `ticks`, of which the first and last are its ends, and may be `log`. */
function scaleOf({ ticks, log }, start, end) {
  const along = log ? Math.log : (value) => value;
  const [first, last] = [along(ticks[0]), along(ticks.at(-1))];
  return (value) => start + ((end - start) * (along(value) - first)) / (last - first);
}

/** A series has a `name`, and either `dots` or a `line`. A line called "Theory" is drawn in ink. */
function chart({ title, x, y, series }) {
  const [toX, toY] = [scaleOf(x, PLOT.left, PLOT.right), scaleOf(y, PLOT.bottom, PLOT.top)];
  const at = ([a, b]) => [toX(a).toFixed(1), toY(b).toFixed(1)];
  const parts = [
    text(PLOT.left, 18, title, 'font-weight="bold" font-size="13"'),
    text((PLOT.left + PLOT.right) / 2, PLOT.bottom + 32, x.label),
    text(
      -(PLOT.top + PLOT.bottom) / 2,
      16,
      y.label,
      'text-anchor="middle" transform="rotate(-90)"',
    ),
    ...x.ticks.map((tick) => text(toX(tick), PLOT.bottom + 15, tick)),
    ...y.ticks.flatMap((tick) => [
      text(PLOT.left - 6, toY(tick) + 4, tick, 'text-anchor="end"'),
      `<path d="M${PLOT.left} ${toY(tick).toFixed(1)}H${PLOT.right}" stroke="#ddd"/>`,
    ]),
  ];
  let [legend, measured] = [PLOT.left, 0];
  for (const { name, dots = [], line } of series) {
    const n = name === 'Theory' ? -1 : measured++;
    const colour = COLOURS[n] ?? INK;
    parts.push(text(legend, 35, `${line ? '—' : '○'} ${name}`, `fill="${colour}"`));
    legend += 24 + 6 * name.length;
    if (line)
      parts.push(`<polyline points="${line.map(at).join(' ')}" fill="none" stroke="${colour}"/>`);
    for (const [cx, cy] of dots.map(at)) {
      parts.push(
        `<circle cx="${cx}" cy="${cy}" r="${3 + 2 * n}" fill="none" stroke="${colour}" stroke-width="1.5"/>`,
      );
    }
  }
  return parts.join('\n');
}

export function drawCharts(charts) {
  const size = [WIDTH * COLUMNS, HEIGHT * Math.ceil(charts.length / COLUMNS)];
  const placed = charts.map((description, n) => {
    const corner = [WIDTH * (n % COLUMNS), HEIGHT * Math.floor(n / COLUMNS)];
    return `<g transform="translate(${corner})">\n${chart(description)}\n</g>`;
  });
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${size.join(' ')}" font-family="sans-serif" font-size="11" fill="${INK}">
<rect width="100%" height="100%" fill="#fff"/>
${placed.join('\n')}
</svg>
`;
}
