import { Memory, readBuffer } from './memory.ts';

/** The most queries that WebGPU allows in a set. */
const QUERIES = 4096;

function add(totals: Map<string, number>, stage: string, amount: number): void {
  totals.set(stage, (totals.get(stage) ?? 0) + amount);
}

/** Sums GPU time, dispatches and bytes moved by stage. Call `collect` after every time step. */
export class Profiler {
  readonly milliseconds = new Map<string, number>();
  readonly dispatches = new Map<string, number>();
  readonly bytes = new Map<string, number>();
  /** The share of each list's buffer that is in use, by its name. */
  filled: Partial<Record<string, number>> = {};
  readonly #memory: Memory;
  readonly #querySet: GPUQuerySet;
  readonly #results: GPUBuffer;
  #stages: string[] = [];

  constructor(private readonly device: GPUDevice) {
    this.#memory = new Memory(device);
    this.#querySet = device.createQuerySet({ label: 'stages', type: 'timestamp', count: QUERIES });
    this.#results = this.#memory.storage('timestamps', QUERIES * 8, GPUBufferUsage.QUERY_RESOLVE);
  }

  time(stage: string): GPUComputePassTimestampWrites {
    const first = 2 * (this.#stages.push(stage) - 1);
    return {
      querySet: this.#querySet,
      beginningOfPassWriteIndex: first,
      endOfPassWriteIndex: first + 1,
    };
  }

  /** Counts a dispatch, as if it went once through all that is in the buffers that it binds. */
  count(stage: string, sizes: [string, number][]): void {
    add(this.dispatches, stage, 1);
    for (const [name, size] of sizes) add(this.bytes, stage, size * (this.filled[name] ?? 1));
  }

  async collect(): Promise<void> {
    const stages = this.#stages;
    if (stages.length === 0) return; // Sleeping cloth has none, and WebGPU would print a warning.
    this.#stages = [];
    const encoder = this.device.createCommandEncoder({ label: 'timestamps' });
    encoder.resolveQuerySet(this.#querySet, 0, 2 * stages.length, this.#results, 0);
    this.device.queue.submit([encoder.finish()]);
    const nanoseconds = new BigInt64Array(await readBuffer(this.device, this.#results));
    stages.forEach((stage, i) => {
      const elapsed = Number(nanoseconds[2 * i + 1] - nanoseconds[2 * i]) / 1e6;
      add(this.milliseconds, stage, elapsed);
    });
  }

  destroy(): void {
    this.#querySet.destroy();
    this.#memory.destroy();
  }
}
