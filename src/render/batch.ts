import { LookLayout, WeaveLayout } from '../generated/shaders.ts';
import type { Memory } from '../gpu/memory.ts';
import { packStruct } from '../gpu/struct.ts';
import type { Range } from '../mesh/cloth.ts';
import { cornersIn } from '../mesh/half-edges.ts';
import type { Mesh } from '../mesh/mesh.ts';
import { MAPS, rowsOf, type Look } from './looks.ts';
import { layoutsFor } from './pipelines.ts';
import { bindGroup, blankFor, samplerFor } from './resources.ts';

/** The buffers that some triangles are drawn from. */
export interface Geometry {
  /** The simulated triangles have none of their own. */
  corners?: GPUBuffer;
  order: GPUBuffer;
}

/** What one draw covers: the triangles of a piece or a collider that have one material. */
export class Batch {
  look!: Look;
  group!: GPUBindGroup;
  readonly #uniforms: [look: GPUBuffer, weave: GPUBuffer];

  constructor(
    private readonly memory: Memory,
    readonly geometry: Geometry,
    /** A range of the geometry's `order`. */
    readonly triangles: Range,
    /** Its place in the palette. */
    readonly material = 0,
  ) {
    this.#uniforms = [
      memory.uniform('look', LookLayout.size),
      memory.uniform('weave', WeaveLayout.size),
    ];
  }

  /** `placing` tells the shader whose triangles they are. */
  wear(look: Look, placing: Pick<Look['values'], 'batch' | 'collider'>): this {
    const { device } = this.memory;
    const [uniform, weave] = this.#uniforms;
    const slots = MAPS.map(([name]) => look.slots[name]);
    const maps = slots.reduce((bits, slot, n) => bits | (slot ? 1 << n : 0), 0);
    const values = { ...look.values, ...placing, maps, rows: slots.flatMap(rowsOf) };
    device.queue.writeBuffer(uniform, 0, packStruct(LookLayout, values));
    device.queue.writeBuffer(weave, 0, packStruct(WeaveLayout, look.weave ?? {}));
    const resources = slots.flatMap((slot) => [
      slot?.texture.createView() ?? blankFor(device),
      samplerFor(device, slot?.wrap.join() ?? 'repeat,repeat'),
    ]);
    this.group = bindGroup(device, layoutsFor(device).look, { buffer: uniform }, ...resources, {
      buffer: weave,
    });
    this.look = look;
    return this;
  }

  /** With its geometry, which others may share. */
  destroy(): void {
    for (const buffer of [...this.#uniforms, this.geometry.order]) this.memory.free(buffer);
  }
}

/** A batch for each material of a mesh. `placeOf` gives the place of a corner among the `corners`. */
export function batchesOf(
  memory: Memory,
  { indices, materials }: Pick<Mesh, 'indices' | 'materials'>,
  placeOf: (corner: number) => number,
  corners?: GPUBuffer,
): Batch[] {
  const lists = new Map<number, number[]>();
  for (let t = 0; t < indices.length / 3; t++) {
    const list = lists.get(materials?.[t] ?? 0) ?? [];
    if (list.push(t) === 1) lists.set(materials?.[t] ?? 0, list);
  }
  const sorted = cornersIn([...lists.values()].flat()).map(placeOf);
  const order = memory.storage('drawing order', sorted, GPUBufferUsage.INDEX);
  let end = 0;
  return [...lists].map(
    ([material, { length }]) =>
      new Batch(memory, { corners, order }, { start: end, end: (end += length) }, material),
  );
}
