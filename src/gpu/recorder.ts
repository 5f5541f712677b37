import { WORKGROUP } from '../generated/shaders.ts';
import type { Buffers, Kernel } from './kernel.ts';
import type { Profiler } from './profiler.ts';

/** Records dispatches into one submission. */
export class Recorder {
  dispatches = 0;
  readonly #encoder: GPUCommandEncoder;
  #pass?: GPUComputePassEncoder;
  #stage = 'compute';

  constructor(
    private readonly device: GPUDevice,
    private readonly profiler?: Profiler,
  ) {
    this.#encoder = device.createCommandEncoder({ label: 'cloth-sim' });
  }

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
    this.runGroups(kernel, buffers, Math.ceil(threads / WORKGROUP), argument);
  }

  /** The same in so many workgroups, for a kernel whose workgroups are not of the usual size. */
  runGroups<Bound extends Buffers>(
    kernel: Kernel<Bound>,
    buffers: NoInfer<Bound>,
    groups: number,
    argument = 0,
  ): void {
    if (groups === 0) return; // Browsers would print a warning.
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
    this.device.queue.submit([this.#encoder.finish()]);
  }

  #endPass(): void {
    this.#pass?.end();
    this.#pass = undefined;
  }
}
