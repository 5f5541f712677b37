import { WORKGROUP } from '../generated/shaders.ts';
import type { Buffers, Kernel } from './kernel.ts';
import type { Profiler } from './profiler.ts';

/**
 * A system resets a GPU that spends about two seconds on one command buffer. So one ends after this many
 * threads, which take a slow GPU a tenth of that.
 */
const MOST_THREADS = 2 ** 23;

/** Records dispatches, and submits them in order. */
export class Recorder {
  dispatches = 0;
  #threads = 0;
  #encoder?: GPUCommandEncoder;
  #pass?: GPUComputePassEncoder;
  #stage = 'compute';

  constructor(
    private readonly device: GPUDevice,
    private readonly profiler?: Profiler,
  ) {}

  /** Names the dispatches that follow. Only a profiler makes that cost a new pass. */
  stage(name: string): void {
    if (!this.profiler) return;
    this.#endPass();
    this.#stage = name;
  }

  /** Runs `kernel` with at least `threads` threads. It reads `argument` as a uniform. */
  run<Bound extends Buffers>(
    kernel: Kernel<Bound>,
    buffers: NoInfer<Bound>,
    threads: number,
    argument = 0,
  ): void {
    this.runGroups(kernel, buffers, Math.ceil(threads / WORKGROUP), WORKGROUP, argument);
  }

  /** The same in so many workgroups, for a kernel whose workgroups are not of the usual `size`. */
  runGroups<Bound extends Buffers>(
    kernel: Kernel<Bound>,
    buffers: NoInfer<Bound>,
    groups: number,
    size: number,
    argument = 0,
  ): void {
    if (groups === 0) return; // Browsers would print a warning.
    if (this.#threads + groups * size > MOST_THREADS) this.submit();
    this.#threads += groups * size;
    this.#encoder ??= this.device.createCommandEncoder({ label: 'cloth-sim' });
    this.#pass ??= this.#encoder.beginComputePass({
      label: this.#stage,
      timestampWrites: this.profiler?.time(this.#stage),
    });
    kernel.bind(this.#pass, buffers, argument);
    this.#pass.dispatchWorkgroups(groups);
    this.dispatches++;
    this.profiler?.count(this.#stage, kernel.sizesIn(buffers));
  }

  submit(): void {
    this.#endPass();
    if (this.#encoder) this.device.queue.submit([this.#encoder.finish()]);
    this.#encoder = undefined;
    this.#threads = 0;
  }

  #endPass(): void {
    this.#pass?.end();
    this.#pass = undefined;
  }
}
