import type { Motion } from '../../mesh/drawn.ts';

/** The seconds over which a loop closes, and the most that this is of its length. With less, the cloth hurries back. */
const BLEND = { seconds: 0.75, share: 0.25 };

/** Its frames. Those at the end of a loop are eased towards the place and the speed of its start, and so keep their own detail. */
export function framesOf({ frames, duration, loop }: Motion): Float32Array[] {
  if (!loop) return frames;
  const last = frames.length - 1;
  const span = Math.max(Math.round(last * Math.min(BLEND.seconds / duration, BLEND.share)), 1);
  const [start, second, beforeEnd, end] = [0, 1, last - 1, last].map((n) => frames[n]);
  return frames.map((frame, n) => {
    const share = 1 - (last - n) / span;
    if (share <= 0) return frame;
    const toPlace = share * share * (3 - 2 * share);
    // A high power confines the change of speed to the last few frames, so that it moves no vertex far.
    const toSpeed = (n - last) * Math.min(share + 1 / span, 1) ** 6;
    return frame.map(
      (x, k) =>
        x +
        toPlace * (start[k] - end[k]) +
        toSpeed * (second[k] - start[k] - end[k] + beforeEnd[k]),
    );
  });
}
