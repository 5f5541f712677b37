import { CornerLayout, EVERY_BATCH, LookLayout, PIECES } from '../generated/shaders.ts';
import { packStruct } from '../gpu/struct.ts';
import type { Cloth, Range } from '../mesh/cloth.ts';
import { defaultColorOf, PLAIN, type Material, type Picture } from '../mesh/material.ts';
import type { Warn } from '../scene/errors.ts';
import type { Settings } from '../scene/scene.ts';
import type { Colliders } from '../state/colliders.ts';
import type { Attachment, GpuCloth } from '../state/gpu-cloth.ts';
import type { Slots } from '../state/slots.ts';
import { colliderCorners } from './corners.ts';
import { clothLook, colliderLook, MAPS, rowsOf, type Look } from './looks.ts';
import { leftOut, loadPicture, type PictureFormat } from './pictures.ts';
import { layoutsFor } from './pipelines.ts';
import { bindGroup, samplerFor } from './resources.ts';

/** What drawing may know of a simulation. Its buffers cannot move the cloth. */
export interface ClothView {
  readonly gpuCloth: Pick<GpuCloth, 'memory' | 'cloth' | 'slots' | 'attach'>;
  readonly colliders: Pick<Colliders, 'shapes'>;
}

/** What one draw covers: a collider, or the triangles of a piece that have one material. */
export interface Item {
  /** A collider's. The cloth's are in `buffers`, and `triangles` is then a range of `order`. */
  corners?: GPUBuffer;
  triangles: Range;
  look: Look;
  group: GPUBindGroup;
}

type Part = Omit<Item, 'look' | 'group'> & { uniform: GPUBuffer };
type Batch = Part & { piece: number; batch: number; material?: Material };

/** The loaded triangles of each piece and material. */
function batchesOf({ pieces }: Cloth) {
  return pieces.flatMap(({ attributes, palette, triangles }, piece) => {
    const lists = new Map<number, number[]>();
    attributes.materials.forEach((number, n) => {
      const list = lists.get(number) ?? [];
      if (list.push(triangles.start + n) === 1) lists.set(number, list);
    });
    return [...lists].map(([number, list]) => {
      return { piece, batch: piece + PIECES * number, material: palette[number], list };
    });
  });
}

/** A simulation with what it takes to draw it. All that is made here is freed with the simulation. */
export class Drawable {
  /** The indices of the loaded corners, by batch. */
  readonly order: GPUBuffer;
  /** What is drawn, and what casts shadows, as of the last `updateMaterials`. */
  items: Item[] = [];
  casters: Item[] = [];
  view: Settings['view'] = 'shaded';

  readonly #cloth: ClothView['gpuCloth'];
  readonly #attachment: Attachment<'drawnCorners' | 'tints'>;
  readonly #batches: Batch[];
  readonly #whole: Part;
  readonly #colliders: Part[];
  /** Bound where there is no map, and never read. */
  readonly #blank: GPUTexture;
  readonly #pictures: Record<PictureFormat, Map<Picture | undefined, GPUTexture>> = {
    'rgba8unorm-srgb': new Map(),
    rgba8unorm: new Map(),
  };

  constructor({ gpuCloth, colliders }: ClothView) {
    const { memory, cloth } = gpuCloth;
    const part = (start: number, end: number): Part => {
      return { triangles: { start, end }, uniform: memory.uniform('look', LookLayout.size) };
    };
    this.#cloth = gpuCloth;
    this.#attachment = gpuCloth.attach((slots) => ({
      drawnCorners: 3 * slots.triangles * CornerLayout.size,
      tints: 4 * slots.vertices,
    }));
    const order = new Uint32Array(cloth.indices.length);
    let placed = 0;
    this.#batches = batchesOf(cloth).map(({ list, ...batch }) => {
      for (const t of list) order.set([3 * t, 3 * t + 1, 3 * t + 2], 3 * placed++);
      return { ...batch, ...part(placed - list.length, placed) };
    });
    this.order = memory.storage('drawing order', order, GPUBufferUsage.INDEX);
    this.#whole = part(0, placed);
    this.#colliders = colliders.shapes.map(({ surface }) => ({
      ...part(0, surface.indices.length / 3),
      corners: memory.vertices('collider corners', colliderCorners(surface)),
    }));
    const usage = GPUTextureUsage.TEXTURE_BINDING;
    this.#blank = memory.adopt(
      memory.device.createTexture({ label: 'no map', size: [1], format: 'rgba8unorm', usage }),
    );
  }

  get buffers() {
    return this.#attachment.buffers;
  }

  get slots(): Slots {
    return this.#cloth.slots;
  }

  /** Decodes the files' pictures, for the next `updateMaterials`. One that fails is a warning, so it never rejects. */
  async decode(warn: Warn): Promise<void> {
    const { memory } = this.#cloth;
    const failed = new Set<Picture>();
    for (const { material } of this.#batches) {
      for (const [name, format] of MAPS) {
        const picture = material?.maps[name]?.picture;
        if (!picture || failed.has(picture) || this.#pictures[format].has(picture)) continue;
        try {
          const texture = await loadPicture(memory.device, picture.bytes, format, 'none');
          this.#pictures[format].set(picture, memory.adopt(texture));
        } catch (cause) {
          failed.add(picture);
          warn(leftOut(picture.name, cause));
        }
      }
    }
  }

  /** `textures` has the page's pictures that have been loaded, by address. */
  updateMaterials(settings: Settings, textures: ReadonlyMap<string | undefined, GPUTexture>): void {
    const { view, pieces } = settings;
    const cloth = this.#batches.map(({ piece, batch, material, ...part }) => {
      const print = textures.get(pieces[piece].texture);
      const painted = print ?? (!material && this.#cloth.cloth.pieces[piece].attributes.colors);
      const color = pieces[piece].color ?? (painted ? PLAIN.color : material?.color);
      const look = { ...clothLook(material ?? PLAIN, color ?? defaultColorOf(piece), view), batch };
      return view === 'shaded' ? this.#item(part, look, material, print) : this.#item(part, look);
    });
    const colliders = settings.colliders.flatMap((collider, c) => {
      const look = { ...colliderLook(collider, view), collider: c + 1 };
      return collider.invisible ? [] : this.#item(this.#colliders[c], look);
    });
    const isSolid = ({ look }: Item) => look.cutoff === 0;
    const whole = this.#item(this.#whole, { cutoff: 0, batch: EVERY_BATCH });
    this.view = view;
    this.items = [...cloth, ...colliders];
    this.casters = [...(cloth.every(isSolid) ? [whole] : cloth), ...colliders.filter(isSolid)];
  }

  /** A `print` takes the place of the material's colour map, and keeps its transform and wrap. */
  #item({ uniform, ...part }: Part, look: Look, material = PLAIN, print?: GPUTexture): Item {
    const { device } = this.#cloth.memory;
    const values = { ...look, maps: 0, printed: Number(print !== undefined && look.cutoff === 0) };
    const resources = MAPS.flatMap(([name, format], n) => {
      const { picture, wrap = ['repeat', 'repeat'] } = material.maps[name] ?? {};
      const texture = (name === 'color' && print) || this.#pictures[format].get(picture);
      if (texture) values.maps |= 1 << n;
      // The factor of a glow whose map is lost would light the whole surface.
      else if (picture && name === 'emissive') values.emissive = PLAIN.emissive;
      return [(texture ?? this.#blank).createView(), samplerFor(device, wrap.join())];
    });
    const rows = MAPS.flatMap(([name]) => rowsOf(material.maps[name]));
    device.queue.writeBuffer(uniform, 0, packStruct(LookLayout, { ...values, rows }));
    const group = bindGroup(device, layoutsFor(device).look, { buffer: uniform }, ...resources);
    return { ...part, look, group };
  }
}
