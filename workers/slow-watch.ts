import type { WarningDetail } from '../src/scene/errors.ts';
import { DEFAULT_SETTINGS, type ResolvedScene } from '../src/scene/scene.ts';

/** Cloth is slow under this share of real time, in so many spans in a row. A stall of any length fills only one. */
const SLOW = 0.5;
const SPANS = 4;
const SPAN_MS = 500;

/** Notices, once, that playing cloth does not keep up. */
export class SlowWatch {
  #span?: { began: number; simulatedMs: number };
  /** The slow spans so far. */
  #run = { spans: 0, ms: 0, simulatedMs: 0 };
  #hasWarned = false;

  /** Time in which the cloth stands still does not count. */
  stop(): void {
    this.#span = undefined;
    this.#run = { spans: 0, ms: 0, simulatedMs: 0 };
  }

  /** After a frame of the display. Returns the share of real time if it is time to warn. */
  add(now: number, simulatedMs: number): number | undefined {
    const span = (this.#span ??= { began: now, simulatedMs: 0 });
    span.simulatedMs += simulatedMs;
    const ms = now - span.began;
    if (ms < SPAN_MS || this.#hasWarned) return undefined;
    const run = this.#run;
    run.spans++;
    run.ms += ms;
    run.simulatedMs += span.simulatedMs;
    if (span.simulatedMs >= SLOW * ms) this.stop();
    this.#span = { began: now, simulatedMs: 0 };
    this.#hasWarned = this.#run.spans === SPANS;
    return this.#hasWarned ? run.simulatedMs / run.ms : undefined;
  }
}

/** Names what the page has asked for that costs time. */
export function slowWarning(share: number, { scene, settings }: ResolvedScene): WarningDetail {
  const remedies = [
    scene.pieces.some(({ source }) => source.edgeLength !== 'fit')
      ? 'edge-length="fit" or a longer edge-length'
      : 'fewer pieces',
    settings.pieces.some(({ thickness }) => thickness !== 'auto') && 'thickness="auto"',
    settings.timestep < DEFAULT_SETTINGS.timestep && 'a longer timestep',
    'a smaller element',
  ];
  const speed = share < 0.01 ? 'under 1' : Math.round(100 * share);
  return {
    code: 'slow',
    message:
      `The cloth runs at ${speed}% of real time on this device. ` +
      `What would help: ${remedies.filter(Boolean).join(', ')}.`,
  };
}
