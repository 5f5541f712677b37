import { saturate } from '../mesh/material.ts';
import type { Fabric } from '../scene/fabrics.ts';

const RELAXATION = {
  /** How many times less inertia the cloth has. With less, its folds take longer to form; more costs sweeps. */
  lightness: 16,
  /**
   * 1/s, at first and in the end. With less at first it swings on, and with more it creeps. The last stops a tremble. A force
   * then moves it as far in half a second as it would move free cloth, so that creeping cannot pass for rest.
   */
  damping: { first: 8, last: 64 },
  /** The seconds between which the one turns into the other. */
  calming: { from: 0.9, to: 1.4 },
  /** Seconds in which it gets that light, and gets its friction. With fewer, it sticks where it was sewn; with more, a waistband slips. */
  ramp: 0.4,
};

/**
 * Dynamic relaxation, for a garment that has just been sewn. It has its weight but little inertia, so it comes to the
 * rest that it would have come to in any case, several times as soon.
 */
export class Relaxation {
  /** Set when anything drives or changes the cloth. It then ends as soon as its `ramp` is over. */
  isDisturbed = false;
  #elapsed = 0;

  constructor(private readonly pieces: readonly boolean[]) {}

  advance(seconds: number): void {
    this.#elapsed += seconds;
  }

  /** A fabric of piece `p` as it acts now. */
  apply(fabric: Fabric, p: number): Fabric {
    const { calming, damping, ramp } = RELAXATION;
    if (!this.pieces[p] || (this.isDisturbed && this.#elapsed > ramp)) return fabric;
    const share = saturate(this.#elapsed / ramp);
    const calm = saturate((this.#elapsed - calming.from) / (calming.to - calming.from));
    const lightness = RELAXATION.lightness ** share;
    const drag = damping.first * (damping.last / damping.first) ** calm;
    return {
      ...fabric,
      density: fabric.density / lightness,
      friction: fabric.friction * share ** 2,
      gravityScale: (fabric.gravityScale ?? 1) * lightness,
      damping: Math.max(fabric.damping, drag),
    };
  }
}
