import { atOnce, type Work } from './work.ts';

/** Moves the `nth` item of a range into place, with no larger key before it and no smaller after. */
function partition(
  items: Uint32Array,
  start: number,
  end: number,
  nth: number,
  key: (item: number) => number,
): void {
  let [low, high] = [start, end - 1];
  while (low < high) {
    const pivot = key(items[(low + high) >> 1]);
    let [i, k] = [low, high];
    while (i <= k) {
      while (key(items[i]) < pivot) i++;
      while (key(items[k]) > pivot) k--;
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

/**
 * Orders points so that every aligned run of 2ⁿ is compact: the leaves of a complete k-d tree.
 * Points of different `groups` are kept apart, however near they start.
 */
export function* orderInSpace(points: ArrayLike<number>, groups?: Uint32Array): Work<Uint32Array> {
  const order = Uint32Array.from({ length: points.length / 3 }, (_, i) => i);
  const axes = [0, 1, 2].map((axis) => (i: number) => points[3 * i + axis]);

  const spread = (key: (i: number) => number, start: number, end: number): number => {
    let [low, high] = [Infinity, -Infinity];
    for (let n = start; n < end; n++) {
      const value = key(order[n]);
      low = Math.min(low, value);
      high = Math.max(high, value);
    }
    return high - low;
  };
  const widest = (start: number, end: number): ((i: number) => number) => {
    const byGroup = (i: number) => groups?.[i] ?? 0;
    if (groups && spread(byGroup, start, end) > 0) return byGroup;
    const spreads = axes.map((axis) => spread(axis, start, end));
    return axes[Math.max(spreads.indexOf(Math.max(...spreads)), 0)];
  };
  const pending = [[0, order.length]];
  for (let range; (range = pending.pop());) {
    const [start, end] = range;
    if (end - start <= 2) continue;
    const middle = start + 2 ** (Math.ceil(Math.log2(end - start)) - 1);
    partition(order, start, end, middle, widest(start, end));
    pending.push([middle, end], [start, middle]);
    if (end - start > 256) yield start / order.length;
  }
  return order;
}

export const spatialOrder = (points: ArrayLike<number>, groups?: Uint32Array): Uint32Array =>
  atOnce(orderInSpace(points, groups));
