import { Memory, readBuffer } from './memory.ts';

/** The most queries that WebGPU allows in a set. */
const QUERIES = 4096;

/** Sums GPU time by stage, from timestamp queries. Call `collect` after every time step. */
export class Profiler {
  readonly milliseconds = new Map<string, number>();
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

  async collect(): Promise<void> {
    const stages = this.#stages;
    this.#stages = [];
    const encoder = this.device.createCommandEncoder({ label: 'timestamps' });
    encoder.resolveQuerySet(this.#querySet, 0, 2 * stages.length, this.#results, 0);
    this.device.queue.submit([encoder.finish()]);
    const nanoseconds = new BigInt64Array(await readBuffer(this.device, this.#results));
    stages.forEach((stage, i) => {
      const elapsed = Number(nanoseconds[2 * i + 1] - nanoseconds[2 * i]) / 1e6;
      this.milliseconds.set(stage, (this.milliseconds.get(stage) ?? 0) + elapsed);
    });
  }

  destroy(): void {
    this.#querySet.destroy();
    this.#memory.destroy();
  }
}
