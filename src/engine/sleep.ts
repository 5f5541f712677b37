import type { Counters } from '../contact/workspace.ts';

const REST = {
  /** Seconds after a first look, at which no vertex may have strayed. With a single one, a swing falls asleep about its turning point. */
  looks: [0.2, 0.5],
  /** Median edges by which one may. More stops cloth that creeps; less keeps a pile awake that only trembles. */
  stray: 0.001,
  /** Above this travel in one time step, the cloth is not looked at. More only costs read-backs. With less, still cloth whose targets contact keeps undoing never sleeps. */
  travel: 0.1,
};

/** Decides when the cloth has come to rest, from a few looks at the safe state. Cloth that moves is never read. */
export class Sleep {
  isAsleep = false;
  /** The first look of a calm spell, and how many later ones have agreed with it. */
  #calm?: { since: number; positions: Float32Array; agreed: number };
  /** Stands for the look that is under way. */
  #reading?: object;

  constructor(
    private readonly medianEdge: number,
    private readonly read: () => Promise<Float32Array>,
  ) {}

  wake(): void {
    this.isAsleep = false;
    this.#calm = this.#reading = undefined;
  }

  /** After some time steps, of which the latest ends at `time`. */
  async learn({ travel, lag, splits, merges }: Counters, time: number): Promise<void> {
    const most = REST.stray * this.medianEdge;
    if (this.isAsleep) return;
    if (travel > REST.travel || lag > most || splits + merges > 0) return this.wake();
    const calm = this.#calm;
    if (this.#reading || (calm && time < calm.since + REST.looks[calm.agreed])) return;
    const reading = (this.#reading = this.read());
    const positions = await reading;
    if (this.#reading !== reading) return;
    this.#reading = undefined;
    if (calm && positions.every((x, n) => Math.abs(x - calm.positions[n]) <= most)) {
      this.isAsleep = ++calm.agreed === REST.looks.length;
    } else {
      this.#calm = { since: time, positions, agreed: 0 };
    }
  }
}
