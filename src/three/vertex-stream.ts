import * as gpu from '../generated/shaders.ts';
import { joined } from '../gpu/joined.ts';
import { kernelsOf } from '../gpu/kernel.ts';
import { Recorder } from '../gpu/recorder.ts';
import { packStruct } from '../gpu/struct.ts';
import type { PieceSettings } from '../scene/scene.ts';
import type { Batch } from '../render/batch.ts';
import type { DrawnCloth } from '../render/cloth-view.ts';
import { PieceDrawing } from '../render/piece-drawing.ts';

/** The triangles of one material of one piece, as a range of vertices. */
export interface Run {
  piece: number;
  material: number;
  start: number;
  count: number;
}

/** Writes what is drawn of a cloth into one buffer, with three vertices for each triangle. All that it makes is freed with the cloth. */
export class VertexStream {
  readonly #pieces: PieceDrawing[];
  readonly #buffers;
  readonly #uniforms = new Map<Batch, GPUBuffer>();
  #runs: (Run & { batch: Batch })[] = [];
  #spare = -1;
  #flatUvs: readonly boolean[] = [];

  constructor(private readonly gpuCloth: DrawnCloth) {
    const { memory, cloth } = gpuCloth;
    const sized = gpuCloth.attach((slots) => ({
      drawnCorners: 3 * slots.triangles * gpu.CornerLayout.size,
      tints: 4 * slots.vertices,
    }));
    const own = {
      facets: memory.storage('facets', (cloth.indices.length / 3) * gpu.FacetLayout.size),
    };
    this.#buffers = joined(() => [sized.buffers, own]);
    this.#pieces = cloth.pieces.map((_, p) => new PieceDrawing(gpuCloth, p, own.facets));
  }

  /** The same array for as long as the ranges stay. Each has room for all the splits that there may be. */
  get runs(): readonly Run[] {
    const { slots, cloth } = this.gpuCloth;
    const spare = 3 * slots.triangles - cloth.indices.length;
    if (spare === this.#spare) return this.#runs;
    let end = 0;
    this.#spare = spare;
    return (this.#runs = this.#pieces.flatMap(({ batches, carrier }, piece) =>
      batches.map((batch) => {
        const count = 3 * (batch.triangles.end - batch.triangles.start) + (carrier ? 0 : spare);
        return { piece, batch, material: batch.material, count, start: (end += count) - count };
      }),
    ));
  }

  /** Before the first `write`, and whenever a piece's detail has changed. With `flatUvs`, its UVs are metres of cloth. */
  async prepare(
    pieces: readonly PieceSettings[],
    flatUvs: readonly boolean[],
    signal: AbortSignal,
  ): Promise<void> {
    const { placeCorners, streamCorners } = this.#kernels;
    const preparing = this.#pieces.map((piece, p) => piece.prepare(pieces[p], signal));
    await Promise.all([placeCorners.compile(), streamCorners.compile(), ...preparing]);
    for (const uniform of this.#uniforms.values()) this.gpuCloth.memory.free(uniform);
    this.#uniforms.clear();
    [this.#spare, this.#flatUvs] = [-1, flatUvs];
  }

  /** Submits the work that fills `streamed` with the safe state as of all work submitted so far. */
  write(streamed: GPUBuffer): void {
    const { memory, cloth, slots } = this.gpuCloth;
    const { placeCorners, streamCorners } = this.#kernels;
    const recorder = new Recorder(memory.device);
    recorder.run(placeCorners, this.#buffers(), slots.triangles, gpu.VIEW_SHADED);
    for (const { carrier } of this.#pieces) carrier?.run(recorder);
    for (const { piece, batch, material, start, count } of this.runs as (Run & {
      batch: Batch;
    })[]) {
      const stream = this.#uniforms.get(batch) ?? memory.uniform('stream', gpu.StreamLayout.size);
      this.#uniforms.set(batch, stream);
      const listed = 3 * (batch.triangles.end - batch.triangles.start);
      const values = {
        ...{
          origin: cloth.origin,
          isFlat: Number(this.#flatUvs[piece] ?? false),
          firstVertex: start,
        },
        ...{
          first: 3 * batch.triangles.start,
          count: listed,
          batch: piece + gpu.PIECES * material,
        },
        ...{ firstSpare: cloth.indices.length, spareCount: count - listed },
      };
      memory.device.queue.writeBuffer(stream, 0, packStruct(gpu.StreamLayout, values));
      const { order, corners = this.#buffers().drawnCorners } = batch.geometry;
      recorder.run(streamCorners, { stream, order, corners, streamed }, count);
    }
    recorder.submit();
  }

  get #kernels() {
    const { device } = this.gpuCloth.memory;
    return {
      ...kernelsOf(device, gpu.renderCornersShader),
      ...kernelsOf(device, gpu.threeStreamShader),
    };
  }
}
