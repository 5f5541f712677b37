/** The nearest of a few names for a pixel's colour. */
export function hueOf([r, g, b, a]) {
  if (a === 0) return 'clear';
  const most = Math.max(r, g, b);
  const strong = [r, g, b].map((value) => Number(value > 0.72 * most)).join('');
  const names = { 100: 'red', '010': 'green', '001': 'blue', 110: 'yellow', 101: 'purple' };
  return { ...names, '011': 'teal' }[strong] ?? 'grey';
}
