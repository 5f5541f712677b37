import { atOnce, type Work } from './work.ts';

/** Moves the `nth` item of a range into place, with no larger key before it and no smaller after. */
function partition(
  items: Uint32Array,
  start: number,
  end: number,
  nth: number,
  keys: Float64Array,
): void {
  let low = start;
  let high = end - 1;
  while (low < high) {
    const pivot = keys[items[(low + high) >> 1]];
    let i = low;
    let k = high;
    while (i <= k) {
      while (keys[items[i]] < pivot) i++;
      while (keys[items[k]] > pivot) k--;
      if (i > k) break;
      const item = items[i];
      items[i++] = items[k];
      items[k--] = item;
    }
    if (nth <= k) high = k;
    else if (nth >= i) low = i;
    else return;
  }
}

function spreadOf(items: Uint32Array, start: number, end: number, keys: Float64Array): number {
  let low = Infinity;
  let high = -Infinity;
  for (let n = start; n < end; n++) {
    const key = keys[items[n]];
    if (key < low) low = key;
    if (key > high) high = key;
  }
  return high - low;
}

/**
 * Orders points so that every aligned run of 2ⁿ is compact: the leaves of a complete k-d tree.
 * Points of different `groups` are kept apart, however near they start.
 */
export function* orderInSpace(points: ArrayLike<number>, groups?: Uint32Array): Work<Uint32Array> {
  const order = new Uint32Array(points.length / 3).map((_, i) => i);
  const axes = [0, 1, 2].map((k) =>
    new Float64Array(order.length).map((_, i) => points[3 * i + k]),
  );
  const byGroup = groups && Float64Array.from(groups);
  const widest = (start: number, end: number): Float64Array => {
    if (byGroup && spreadOf(order, start, end, byGroup) > 0) return byGroup;
    let best = 0;
    for (let k = 0, most = 0; k < 3; k++) {
      const spread = spreadOf(order, start, end, axes[k]);
      if (spread <= most) continue;
      best = k;
      most = spread;
    }
    return axes[best];
  };
  const pending = [0, order.length];
  while (pending.length > 0) {
    const end = pending.pop()!;
    const start = pending.pop()!;
    if (end - start <= 2) continue;
    const middle = start + (1 << (31 - Math.clz32(end - start - 1)));
    partition(order, start, end, middle, widest(start, end));
    pending.push(middle, end, start, middle);
    if (end - start > 256) yield start / order.length;
  }
  return order;
}

export const spatialOrder = (points: ArrayLike<number>, groups?: Uint32Array): Uint32Array =>
  atOnce(orderInSpace(points, groups));
