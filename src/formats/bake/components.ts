/** Finds a few shapes of one byte a number, whose weighted sums are close to many frames. */

/** Of the power iteration. More make the file little smaller. */
const ITERATIONS = 4;
const BYTE = 127;

export interface Component {
  /** For normalised bytes, which stand for −1 to 1. */
  shape: Int8Array<ArrayBuffer>;
  /** One for each frame. */
  weights: number[];
}

export interface Fit {
  components: Component[];
  /** How far a vertex is from where it should be: the root of the mean square over all frames, and the most. */
  rms: number;
  most: number;
}

function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let k = 0; k < a.length; k++) sum += a[k] * b[k];
  return sum;
}

function addScaledTo(sum: Float32Array, values: Float32Array, factor: number): void {
  for (let k = 0; k < sum.length; k++) sum[k] += factor * values[k];
}

/** The principal component, with its largest number at 1. */
function principalOf(residuals: readonly Float32Array[], start: Float32Array): Float32Array {
  let shape = start;
  for (let n = 0; n < ITERATIONS; n++) {
    const sum = new Float32Array(shape.length);
    for (const residual of residuals) addScaledTo(sum, residual, dot(residual, shape));
    const largest = sum.reduce((most, x) => Math.max(most, Math.abs(x)), 0);
    shape = sum.map((x) => x / largest);
  }
  return shape;
}

/**
 * Takes principal components out of the `residuals`, until their rms is within the `tolerance` or there are the `most`. Each is
 * rounded to bytes before it is taken out, so the later ones make up for the rounding.
 */
export function fitComponents(
  residuals: readonly Float32Array[],
  tolerance: number,
  most: number,
): Fit {
  const components: Component[] = [];
  for (;;) {
    const squares = residuals.map((residual) => dot(residual, residual));
    const rms = Math.sqrt(
      (3 * squares.reduce((sum, x) => sum + x)) / residuals.length / residuals[0].length,
    );
    if (rms <= tolerance || components.length === most)
      return { components, rms, most: longestIn(residuals) };
    const worst = residuals[squares.reduce((best, x, n) => (x > squares[best] ? n : best), 0)];
    const shape = Int8Array.from(principalOf(residuals, worst), (x) => Math.round(BYTE * x));
    const rounded = Float32Array.from(shape, (x) => x / BYTE);
    const square = dot(rounded, rounded);
    const weights = residuals.map((residual) => Math.fround(dot(residual, rounded) / square));
    residuals.forEach((residual, n) => addScaledTo(residual, rounded, -weights[n]));
    components.push({ shape, weights });
  }
}

function longestIn(residuals: readonly Float32Array[]): number {
  let most = 0;
  for (const r of residuals)
    for (let k = 0; k < r.length; k += 3)
      most = Math.max(most, r[k] ** 2 + r[k + 1] ** 2 + r[k + 2] ** 2);
  return Math.sqrt(most);
}
