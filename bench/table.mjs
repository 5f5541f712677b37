/** Prints the head of a Markdown table, and returns a function that prints one row of it. */
export function table(headings, firstWidth) {
  const widths = headings.map((heading, n) => Math.max(heading.length, n ? 6 : firstWidth));
  const print = (cells) => {
    const padded = cells.map((cell, n) => String(cell)[n ? 'padStart' : 'padEnd'](widths[n]));
    console.log(`| ${padded.join(' | ')} |`);
  };
  print(headings);
  print(widths.map((width) => '-'.repeat(width)));
  return print;
}

export const percent = (part, whole) => `${((100 * part) / whole).toFixed(0)}%`;
