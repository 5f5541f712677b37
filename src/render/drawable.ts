import { LookLayout } from '../generated/shaders.ts';
import { packStruct, type StructValues } from '../gpu/struct.ts';
import type { Range } from '../mesh/cloth.ts';
import type { Attachment, GpuCloth } from '../mesh/gpu-cloth.ts';
import { dyeOf, type Picture } from '../mesh/material.ts';
import type { Slots } from '../mesh/slots.ts';
import type { Warn } from '../scene/errors.ts';
import type { Settings, Vector } from '../scene/scene.ts';
import type { Simulation } from '../simulation.ts';
import { colliderCorners } from './corners.ts';
import { leftOut, loadPicture } from './pictures.ts';

/** Pieces with no colour of their own are paler inside. */
const PALER = 0.11;
const COLLIDER_COLOR: Vector = [0.42, 0.43, 0.46];
const WHITE: Vector = [1, 1, 1];
const CLOTH_SHEEN = 0.3;

/** One piece or collider. */
export interface Item {
  kind: 'cloth' | 'collider';
  corners?: GPUBuffer;
  triangles: Range;
  look: GPUBuffer;
  visible: boolean;
  texture?: GPUTexture;
}

/** A simulation with what it takes to draw it. The extra buffers are freed with the simulation. */
export class Drawable {
  readonly pieces: Item[];
  readonly colliders: Item[];
  readonly #cloth: GpuCloth;
  readonly #attachment: Attachment<'normals' | 'placements'>;
  readonly #pictures = new Map<Picture | undefined, GPUTexture>();

  constructor({ gpuCloth, colliders }: Simulation) {
    const { memory, cloth } = gpuCloth;
    const item = (kind: Item['kind'], triangles: Range, corners?: GPUBuffer): Item => {
      const look = memory.uniform('look', LookLayout.size);
      return { kind, corners, triangles, look, visible: true };
    };
    this.#cloth = gpuCloth;
    this.#attachment = gpuCloth.attach(
      ({ vertices }) => ({ normals: 16 * vertices }),
      colliders.buffers,
    );
    this.pieces = cloth.pieces.map(({ triangles }) => item('cloth', triangles));
    this.colliders = colliders.shapes.map(({ surface }) => {
      const corners = memory.vertices('collider corners', colliderCorners(surface));
      return item('collider', { start: 0, end: surface.indices.length / 3 }, corners);
    });
  }

  get buffers() {
    return this.#attachment.buffers;
  }

  get slots(): Slots {
    return this.#cloth.slots;
  }

  /** Decodes the files' pictures, for the next `dress`. One that fails is a warning, so it never rejects. */
  async decode(warn: Warn): Promise<void> {
    const { memory, cloth } = this.#cloth;
    const materials = cloth.pieces.flatMap(({ palette }) => palette);
    for (const picture of new Set(materials.flatMap((one) => one?.maps.color?.picture ?? []))) {
      try {
        const texture = await loadPicture(memory.device, picture.bytes, 'rgba8unorm-srgb', 'none');
        this.#pictures.set(picture, memory.adopt(texture));
      } catch (cause) {
        warn(leftOut(picture.name, cause));
      }
    }
  }

  /** `textures` has the pictures that have been loaded, by address. */
  dress(settings: Settings, textures: ReadonlyMap<string | undefined, GPUTexture>): void {
    settings.pieces.forEach(({ color, texture }, p) => {
      const item = this.pieces[p];
      const own = this.#cloth.cloth.pieces[p].palette[0]?.maps.color?.picture;
      item.texture = textures.get(texture) ?? this.#pictures.get(own);
      const chosen = color ?? (item.texture && WHITE);
      const outside = chosen ?? dyeOf(p);
      const inside = outside.map((value) => value + (chosen ? 0 : PALER));
      this.#setLook(item, { outside, inside, sheen: CLOTH_SHEEN, number: p });
    });
    settings.colliders.forEach(({ color = COLLIDER_COLOR, invisible }, collider) => {
      this.colliders[collider].visible = !invisible;
      this.#setLook(this.colliders[collider], { outside: color, inside: color, number: collider });
    });
  }

  #setLook({ look }: Item, values: StructValues<typeof LookLayout>): void {
    this.#cloth.memory.device.queue.writeBuffer(look, 0, packStruct(LookLayout, values));
  }
}
