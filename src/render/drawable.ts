import { LookLayout } from '../generated/shaders.ts';
import { packStruct, type StructValues } from '../gpu/struct.ts';
import type { Range } from '../mesh/cloth.ts';
import type { Settings, Vector } from '../scene/scene.ts';
import type { Simulation } from '../simulation.ts';
import { clothCorners, colliderCorners } from './corners.ts';

/** Linear colours. Pieces with none of their own take these in turn, and are paler inside. */
const PALETTE: readonly Vector[] = [
  [0.5, 0.085, 0.06],
  [0.06, 0.17, 0.36],
  [0.62, 0.38, 0.07],
  [0.1, 0.28, 0.16],
  [0.28, 0.12, 0.3],
];
const PALER = 0.11;
const COLLIDER_COLOR: Vector = [0.42, 0.43, 0.46];
const WHITE: Vector = [1, 1, 1];
const CLOTH_SHEEN = 0.3;

/** One piece or collider: one draw call. */
export interface Item {
  kind: 'cloth' | 'collider';
  corners: GPUBuffer;
  triangles: Range;
  look: GPUBuffer;
  visible: boolean;
  texture?: GPUTexture;
}

/** A simulation with what it takes to draw it. The extra buffers are freed with the simulation. */
export class Drawable {
  readonly buffers;
  readonly vertexCount: number;
  readonly pieces: Item[];
  readonly colliders: Item[];
  readonly #queue: GPUQueue;

  constructor({ gpuCloth, colliders }: Simulation) {
    const { memory, buffers, cloth, vertexCount } = gpuCloth;
    const item = (kind: Item['kind'], corners: GPUBuffer, triangles: Range): Item => {
      return {
        kind,
        corners,
        triangles,
        look: memory.uniform('look', LookLayout.size),
        visible: true,
      };
    };
    const corners = memory.vertices('corners', clothCorners(cloth));
    this.#queue = memory.device.queue;
    this.vertexCount = vertexCount;
    this.buffers = {
      ...buffers,
      ...colliders.buffers,
      normals: memory.storage('normals', vertexCount * 16),
    };
    this.pieces = cloth.pieces.map(({ triangles }) => item('cloth', corners, triangles));
    this.colliders = colliders.shapes.map(({ surface }) =>
      item('collider', memory.vertices('collider corners', colliderCorners(surface)), {
        start: 0,
        end: surface.indices.length / 3,
      }),
    );
  }

  /** `textures` has the pictures that have been loaded, by address. */
  dress(settings: Settings, textures: ReadonlyMap<string | undefined, GPUTexture>): void {
    settings.pieces.forEach(({ color, texture }, p) => {
      const item = this.pieces[p];
      item.texture = textures.get(texture);
      const chosen = color ?? (item.texture && WHITE);
      const outside = chosen ?? PALETTE[p % PALETTE.length];
      const inside = outside.map((value) => value + (chosen ? 0 : PALER));
      this.#setLook(item, { outside, inside, sheen: CLOTH_SHEEN });
    });
    settings.colliders.forEach(({ color = COLLIDER_COLOR, invisible }, collider) => {
      this.colliders[collider].visible = !invisible;
      this.#setLook(this.colliders[collider], { outside: color, inside: color, collider });
    });
  }

  #setLook({ look }: Item, values: StructValues<typeof LookLayout>): void {
    this.#queue.writeBuffer(look, 0, packStruct(LookLayout, values));
  }
}
