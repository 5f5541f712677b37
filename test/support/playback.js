/** Playback on a made-up display and GPU, so that no test waits for real time. */
import { Playback } from '../../workers/playback.ts';

export const PLAYING = { timestep: 0.01, isTimestepSet: false, isAsleep: false };

/**
 * Returns each of the display's frames, with its `time`, its `steps`, their `timestep` and the work that is then
 * `queuedMs`. A step takes `stepMs(time)`, and the reply for work that ends at some time comes at `replyAt(time)`.
 * `stamp` gives what the browser reports for a frame's time, and `isMissed` leaves a frame out.
 */
export function play({ rate = 60, seconds = 3, stepMs = () => 2, delayMs = 0, ...options }) {
  const { replyAt = (time) => time + delayMs, stamp = (time) => time, isMissed, playing } = options;
  const warnings = [];
  const replies = [];
  const frames = [];
  const playback = new Playback(delayMs, (share) =>
    warnings.push({ share, time: frames.at(-1).time }),
  );
  let busyUntil = 0;
  for (let n = 0; n <= rate * seconds; n++) {
    const time = (1000 * n) / rate;
    if (isMissed?.(time)) continue;
    while (replies[0] <= time) playback.pacer.answered(replies.shift());
    const due = playback.next(stamp(time), time, { ...PLAYING, ...playing });
    if (due.steps > 0 && !playing?.isAsleep) {
      playback.pacer.submitted(time, due.steps);
      busyUntil = Math.max(busyUntil, time) + due.steps * stepMs(time);
      replies.push(replyAt(busyUntil));
    }
    frames.push({ time, ...due, queuedMs: Math.max(busyUntil - time, 0) });
  }
  return { frames, warnings };
}

export const secondsIn = (frames) =>
  frames.reduce((sum, { steps, timestep }) => sum + steps * timestep, 0);

export const after = (ms, { frames }) => frames.filter(({ time }) => time > ms);
