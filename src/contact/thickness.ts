import { THIN } from '../generated/shaders.ts';
import type { Cloth } from '../mesh/cloth.ts';
import type { Warn } from '../scene/errors.ts';
import type { Settings } from '../scene/scene.ts';
import { strideOf } from '../state/rest-shape.ts';

/** A thickness is at least this many gap floors, and at most this many edge lengths. */
const THINNEST = 8;
const THICKEST = 3;
/** m/s. Layers that lie on one another part as fast as their gap grows, and a jump would throw them. */
const GROWTH = 0.1;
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
    const coarsest = Math.max(...this.cloth.pieces.map(strideOf));
    return this.current.some((gap) => gap !== AUTO && gap < THIN * coarsest);
  }

  aimAt({ pieces }: Settings): void {
    this.#wanted = pieces.map(({ thickness }, p) => {
      if (thickness === 'auto') return AUTO;
      const most = THICKEST * this.cloth.pieces[p].medianEdge;
      const kept = Math.max(Math.min(thickness, most), THINNEST * this.gapFloor);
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
      const byRepulsion = THIN * strideOf(this.cloth.pieces[p]);
      const grown = (this.current[p] || byRepulsion) + GROWTH * seconds;
      return grown < (wanted || byRepulsion) ? grown : wanted;
    });
  }
}
