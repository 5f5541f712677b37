/** What the studies share to write their rows. */

export const mm = (metres, digits = 2) => `${(1000 * metres).toFixed(digits)} mm`;
export const signed = (share) => `${share < 0 ? '−' : '+'}${Math.abs(100 * share).toFixed(1)}%`;

/** Writes a row that holds if `measured` is within a share `tolerance` of `expected`. */
export function against(row, name, measured, expected, tolerance, format) {
  const error = measured / expected - 1;
  const wanted = `${format(expected)} ± ${100 * tolerance}%`;
  row(name, `${format(measured)} (${signed(error)})`, wanted, Math.abs(error) < tolerance);
}
