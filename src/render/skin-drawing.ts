import * as gpu from '../generated/shaders.ts';
import { kernelsOf } from '../gpu/kernel.ts';
import type { ReadOnlyBuffer } from '../gpu/memory.ts';
import type { Recorder } from '../gpu/recorder.ts';
import { StructArray } from '../gpu/struct.ts';
import { next, previous } from '../mesh/half-edges.ts';
import type { PackedCorners } from '../state/corners.ts';
import type { ClothView } from './cloth-view.ts';

/** The corners that have one vertex and one normal at rest stay smooth with one another. */
function packSeats({ corners, vertices, indices }: PackedCorners, vertexOf: Uint32Array) {
  const keys = vertices.map(
    (i, n) => `${vertexOf[i]} ${corners.get(n, 'normal')} ${corners.get(n, 'normal', 1)}`,
  );
  const fans = new Map(keys.map((key): [string, number[]] => [key, []]));
  indices.forEach((n, corner) => {
    const others = [next(corner), previous(corner)].map((c) => vertexOf[vertices[indices[c]]]);
    fans.get(keys[n])!.push(...others);
  });
  let stop = 0;
  const runs = new Map(
    [...fans].map(([key, { length }]) => [key, { first: stop, stop: (stop += length / 2) }]),
  );
  const seats = new StructArray(gpu.SkinSeatLayout, keys.length);
  keys.forEach((key, n) => seats.set(n, { vertex: vertexOf[vertices[n]], ...runs.get(key) }));
  return { seats: seats.bytes, wedges: Uint32Array.from([...fans.values()].flat()) };
}

/** Keeps the drawn corners of a collider that has a rig on its safe skin, while it deforms. */
export class SkinDrawing {
  readonly corners: GPUBuffer;
  #buffers?: Record<'skinCorners', GPUBuffer> &
    Record<'skinSeats' | 'wedges' | 'poses' | 'skinWords', ReadOnlyBuffer>;
  #isAtRest = true;

  constructor(
    private readonly view: ClothView,
    private readonly collider: number,
    private readonly packed: PackedCorners,
  ) {
    this.corners = view.gpuCloth.memory.storage('collider corners', packed.corners.bytes);
  }

  run(recorder: Recorder): void {
    const { collider, packed, corners } = this;
    const { gpuCloth, stages } = this.view;
    const [{ memory }, { skin }] = [gpuCloth, stages.safety];
    if (!skin?.deforms(collider)) {
      if (!this.#isAtRest) memory.device.queue.writeBuffer(corners, 0, packed.corners.bytes);
      this.#isAtRest = true;
      return;
    }
    if (!this.#buffers) {
      const { seats, wedges } = packSeats(packed, skin.layout.parts.get(collider)!.vertexOf);
      this.#buffers = {
        skinCorners: corners,
        skinSeats: memory.storage('skin seats', seats),
        wedges: memory.storage('skin wedges', wedges),
        poses: gpuCloth.buffers.poses,
        skinWords: skin.shared().skinWords,
      };
    }
    const { placeSkin } = kernelsOf(memory.device, gpu.renderSkinShader);
    recorder.run(placeSkin, this.#buffers, packed.vertices.length, collider);
    this.#isAtRest = false;
  }
}
