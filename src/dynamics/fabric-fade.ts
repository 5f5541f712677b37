import { pointAt } from '../geometry/vector.ts';
import type { Fabric } from '../scene/fabrics.ts';
import { same } from '../scene/scene.ts';

/** Simulated seconds. It is longer than a metre of the softest preset takes to bounce once. */
const FADE_TIME = 0.5;

/** By even ratios, since stiffnesses differ by orders of magnitude. Zero counts as merely small. */
function between(from: number, to: number, share: number): number {
  const least = 1e-3 * Math.max(from, to);
  return (from + least) ** (1 - share) * (to + least) ** share - least;
}

/**
 * One fabric. A sudden change of stiffness, weight or size would release what the cloth has
 * stored as a jerk, so those fade. Friction and damping store nothing, and apply at once.
 */
export class FabricFade {
  #from: Fabric;
  #to: Fabric;
  #elapsed = FADE_TIME;

  constructor(fabric: Fabric) {
    this.#from = this.#to = fabric;
  }

  get current(): Fabric {
    const [from, to, time] = [this.#from, this.#to, this.#elapsed / FADE_TIME];
    if (time >= 1) return to;
    const share = time * time * (3 - 2 * time);
    const stiffness = from.stretchStiffness.map((k, n) =>
      between(k, to.stretchStiffness[n], share),
    );
    return {
      ...to,
      density: between(from.density, to.density, share),
      restScale: between(from.restScale, to.restScale, share),
      stretchStiffness: pointAt(stiffness, 0),
      stretchLimit: 1 / ((1 - share) / from.stretchLimit + share / to.stretchLimit),
      bendStiffness: between(from.bendStiffness, to.bendStiffness, share),
    };
  }

  aimAt(fabric: Fabric): void {
    if (same(fabric, this.#to)) return;
    [this.#from, this.#to, this.#elapsed] = [this.current, fabric, 0];
  }

  advance(seconds: number): void {
    this.#elapsed += seconds;
  }
}
