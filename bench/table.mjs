function rowOf(cells, widths) {
  const padded = cells.map((cell, n) => String(cell)[n ? 'padStart' : 'padEnd'](widths[n]));
  return `| ${padded.join(' | ')} |`;
}

/** Prints the head of a Markdown table, and returns a function that prints one row of it. */
export function table(headings, firstWidth) {
  const widths = headings.map((heading, n) => Math.max(heading.length, n ? 6 : firstWidth));
  const print = (cells) => console.log(rowOf(cells, widths));
  print(headings);
  print(widths.map((width) => '-'.repeat(width)));
  return print;
}

/** A whole table of text in Markdown, with every column but the first set to the right. */
export function markdownTable(headings, rows) {
  const widths = headings.map((_, n) =>
    Math.max(3, ...[headings, ...rows].map((row) => row[n].length)),
  );
  const rule = widths.map((width, n) => (n ? ':' : '').padStart(width, '-'));
  return [headings, rule, ...rows].map((cells) => rowOf(cells, widths)).join('\n');
}

export const percent = (part, whole) => `${((100 * part) / whole).toFixed(0)}%`;
