import * as gpu from '../generated/shaders.ts';
import { pointAt } from '../geometry/vector.ts';
import { derived, joined } from '../gpu/joined.ts';
import { kernelsOf, type Compilable } from '../gpu/kernel.ts';
import { readBuffer, type ReadOnlyBuffer } from '../gpu/memory.ts';
import type { Recorder } from '../gpu/recorder.ts';
import { packStruct, StructArray } from '../gpu/struct.ts';
import type { GpuCloth } from '../state/gpu-cloth.ts';
import type { Skin } from '../state/skin.ts';

const WORD = 16;

const kernelsOn = (device: GPUDevice) => ({
  ...kernelsOf(device, gpu.safetySkinShader),
  ...kernelsOf(device, gpu.safetySkinTreeShader),
});

const readOnly = (buffer: GPUBuffer): ReadOnlyBuffer => buffer;

/** The only writer of the skin's safe state, and of the marks that say where the cloth is pinched. */
export class SafeSkin {
  /** The buffer in which others propose, and their read-only view of the rest. */
  readonly shared;
  readonly #kernels;
  readonly #buffers;
  #deforming = 0;
  #fresh = 0;

  static needs = (device: GPUDevice): Compilable[] => Object.values(kernelsOn(device));

  constructor(
    private readonly cloth: GpuCloth,
    readonly layout: Skin,
    proofBuffers: () => { tight: GPUBuffer },
  ) {
    const { memory } = cloth;
    const { vertexCount, elements, firstLeaf } = layout;
    const nodes = gpu.SKIN_BRANCHES * firstLeaf + 1;
    const words = memory.storage(
      'skin',
      WORD * (2 * vertexCount + 4 * nodes) + elements.byteLength,
    );
    memory.device.queue.writeBuffer(words, 2 * WORD * vertexCount, elements);
    const sized = cloth.attach(({ vertices }) => ({ wearers: vertices * gpu.WearerLayout.size }));
    const own = {
      ...{ newSkin: words, skinWords: readOnly(words) },
      skin: memory.uniform('skin counts', gpu.SkinLayout.size),
      skinMoves: memory.storage('skin moves', vertexCount * gpu.SkinMoveLayout.size),
    };
    this.#kernels = kernelsOn(memory.device);
    this.#buffers = joined(() => [sized.buffers, proofBuffers(), own]);
    this.shared = derived(this.#buffers, ({ skin, skinWords, skinMoves, wearers }) => ({
      ...{ skinWords, skinMoves },
      skin: readOnly(skin),
      listedWearers: readOnly(wearers),
    }));
  }

  /** Whether any collider deforms, or that one. */
  deforms(c?: number): boolean {
    return (c === undefined ? this.#deforming : this.#deforming & (1 << c)) !== 0;
  }

  /** Makes all colliders rigid. */
  clear(): void {
    this.#deforming = 0;
  }

  /** Collider `c` deforms from now on, and starts with its vertices at `positions`. Cloth that is inside it there is pinched. */
  load(c: number, positions: ArrayLike<number>): void {
    const { first, sources } = this.layout.parts.get(c)!;
    const points = new Float32Array(8 * sources.length);
    const moves = new StructArray(gpu.SkinMoveLayout, sources.length);
    sources.forEach((i, v) => {
      points.set(pointAt(positions, i), 8 * v);
      moves.set(v, { posed: pointAt(positions, i) });
    });
    const words = new Uint32Array(points.buffer).map((bits, n) => (n % 8 === 3 ? c : bits));
    const { queue } = this.cloth.memory.device;
    queue.writeBuffer(this.#buffers().newSkin, 2 * WORD * first, words);
    queue.writeBuffer(this.#buffers().skinMoves, first * gpu.SkinMoveLayout.size, moves.bytes);
    this.#deforming |= 1 << c;
    this.#fresh |= 1 << c;
  }

  /** Before the cloth moves, once the skin has candidates. It takes note of where the cloth is, and of what is inside a body. */
  open(recorder: Recorder): void {
    const { vertexCount, elements, firstLeaf } = this.layout;
    const counts = { vertexCount, elementCount: elements.length / 4, firstLeaf };
    const values = { ...counts, deforming: this.#deforming, fresh: this.#fresh };
    this.cloth.memory.device.queue.writeBuffer(
      this.#buffers().skin,
      0,
      packStruct(gpu.SkinLayout, values),
    );
    this.#fresh = 0;
    this.#examine(recorder);
    recorder.run(this.#kernels.findInside, this.#buffers(), this.cloth.slots.vertices);
  }

  /** Makes the candidates the ends of the skin's paths. */
  #examine(recorder: Recorder): void {
    const { measureSkin, fitSkinLeaves, fitSkinNodes } = this.#kernels;
    const { vertexCount, firstLeaf } = this.layout;
    recorder.run(measureSkin, this.#buffers(), vertexCount);
    recorder.run(fitSkinLeaves, this.#buffers(), (gpu.SKIN_BRANCHES - 1) * firstLeaf + 1);
    recorder.run(fitSkinNodes, this.#buffers(), 1);
  }

  /** After the cloth has moved. The skin ends at its candidates, and pinches what that is not proved to be clear of. */
  close(recorder: Recorder): void {
    const { keepInside, certifySkin, commitSkin } = this.#kernels;
    const { vertices, triangles } = this.cloth.slots;
    this.#examine(recorder);
    recorder.run(keepInside, this.#buffers(), vertices);
    recorder.run(certifySkin, this.#buffers(), triangles);
    recorder.run(commitSkin, this.#buffers(), this.layout.vertexCount);
  }

  /** The vertices of each collider that deforms, after all work submitted so far. */
  async read(): Promise<Map<number, Float32Array>> {
    const { vertexCount, parts } = this.layout;
    const wanted = [...parts].filter(([c]) => this.deforms(c));
    const reading = readBuffer(
      this.cloth.memory.device,
      this.#buffers().newSkin,
      2 * WORD * vertexCount,
    );
    const words = new Float32Array(await reading);
    const gather = (vertexOf: Uint32Array) =>
      new Float32Array(3 * vertexOf.length).map(
        (_, n) => words[8 * vertexOf[Math.floor(n / 3)] + (n % 3)],
      );
    return new Map(wanted.map(([c, { vertexOf }]) => [c, gather(vertexOf)]));
  }

  /** For each vertex slot, a bit for each collider that pinches it. */
  async readPinched(): Promise<Uint32Array> {
    const length = this.cloth.slots.vertices;
    const bytes = await readBuffer(this.cloth.memory.device, this.#buffers().wearers);
    const wearers = new StructArray(gpu.WearerLayout, bytes);
    return Uint32Array.from({ length }, (_, i) => wearers.get(i, 'pinched'));
  }
}
