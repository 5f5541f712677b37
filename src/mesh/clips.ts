/** Animation clips, with the three interpolations of glTF. */
import { quatd } from 'wgpu-matrix';

/** A run of the values of a posture: a node's translation, rotation or scale, or the weights of its morph targets. */
export interface Track {
  node: number;
  at: number;
  size: number;
  isRotation: boolean;
}

export interface Channel extends Track {
  interpolation: 'STEP' | 'LINEAR' | 'CUBICSPLINE';
  times: Float64Array;
  /** A spline has three runs at each time: the tangent that arrives, the value, and the tangent that leaves. */
  values: Float64Array;
}

export interface Clip {
  /** Its number, if it has none. */
  name: string;
  duration: number;
  channels: Channel[];
}

export const runOf = (posture: Float64Array, { at, size }: Track): Float64Array =>
  posture.subarray(at, at + size);

/** Moves `from` that share of the way to `to`. A rotation takes the shorter way, at an even speed. */
export function mixInto(from: Float64Array, to: Float64Array, share: number, isRotation: boolean) {
  if (from.every((value, k) => value === to[k])) return;
  if (isRotation) quatd.slerp(from, to, share, from);
  else from.forEach((value, k) => (from[k] = value + share * (to[k] - value)));
}

/** Before its first key and after its last, a channel holds that one's value. */
function sampleChannel(channel: Channel, time: number, into: Float64Array): void {
  const { interpolation, times, values, size, isRotation } = channel;
  const run = (n: number) => values.subarray(size * n, size * (n + 1));
  let [key, next] = [0, times.length];
  while (next - key > 1) {
    const middle = (key + next) >> 1;
    [key, next] = times[middle] <= time ? [middle, next] : [key, middle];
  }
  const span = times[next] - times[key];
  const t = (time - times[key]) / span;
  into.set(run(interpolation === 'CUBICSPLINE' ? 3 * key + 1 : key));
  if (interpolation === 'STEP' || !(t > 0)) return;
  if (interpolation === 'LINEAR') return mixInto(into, run(next), t, isRotation);
  const [leaving, arriving, end] = [run(3 * key + 2), run(3 * next), run(3 * next + 1)];
  into.forEach((start, k) => {
    const bend = span * t * (1 - t) * ((1 - t) * leaving[k] - t * arriving[k]);
    into[k] = start + t * t * (3 - 2 * t) * (end[k] - start) + bend;
  });
  if (isRotation) quatd.normalize(into, into);
}

/** The posture at `time`. What the clip does not animate is as in `rest`. */
export function sampleClip({ channels }: Clip, time: number, rest: Float64Array): Float64Array {
  const posture = rest.slice();
  for (const channel of channels) sampleChannel(channel, time, runOf(posture, channel));
  return posture;
}
