/** Numbers as the tables show them. */

/** Three significant digits, but never fewer than the whole part has. */
export const figure = (value) => String(value >= 100 ? Math.round(value) : +value.toPrecision(3));
export const share = (part, digits = 0) => `${(100 * part).toFixed(digits)}%`;
export const count = (whole) => whole.toLocaleString('en');
export const times = (ratio) => `${figure(ratio)}×`;
