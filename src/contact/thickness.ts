import { THIN } from '../generated/shaders.ts';
import type { Cloth } from '../mesh/cloth.ts';
import type { Warn } from '../scene/errors.ts';
import type { Settings } from '../scene/scene.ts';
import { THICKNESS } from './tuning.ts';

const AUTO = 0;

/** The gap between layers of each piece. */
export class Thicknesses {
  /** As the shaders take them, with 0 for `auto`. */
  current: number[] = [];
  #wanted: number[] = [];

  constructor(
    private readonly cloth: Cloth,
    private readonly gapFloor: number,
    private readonly warn: Warn,
  ) {}

  /** Whether the layers of some piece rest face to face. */
  get thin(): boolean {
    const coarsest = Math.max(...this.cloth.pieces.map(({ medianEdge }) => medianEdge));
    return this.current.some((gap) => gap !== AUTO && gap < THIN * coarsest);
  }

  aimAt({ pieces }: Settings): void {
    this.#wanted = pieces.map(({ thickness }, p) => {
      if (thickness === 'auto') return AUTO;
      const most = THICKNESS.most * this.cloth.pieces[p].medianEdge;
      const kept = Math.max(Math.min(thickness, most), THICKNESS.least * this.gapFloor);
      if (kept !== thickness && kept !== this.#wanted[p]) {
        const [asked, given] = [thickness, kept].map((gap) => Number((1000 * gap).toPrecision(3)));
        const message = `A thickness of ${asked} mm is too far from the edge length, so it is ${given} mm.`;
        this.warn({ code: 'attribute', message });
      }
      return kept;
    });
  }

  /** A gap shrinks at once, and grows for so many `seconds`. */
  advance(seconds = Infinity): void {
    this.current = this.#wanted.map((wanted, p) => {
      const byRepulsion = THIN * this.cloth.pieces[p].medianEdge;
      const grown = (this.current[p] || byRepulsion) + THICKNESS.growth * seconds;
      return grown < (wanted || byRepulsion) ? grown : wanted;
    });
  }
}
