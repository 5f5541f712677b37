import { CornerLayout, EVERY_BATCH, FacetLayout } from '../generated/shaders.ts';
import { joined } from '../gpu/joined.ts';
import type { Recorder } from '../gpu/recorder.ts';
import type { ColliderShape } from '../mesh/collider-shape.ts';
import { PLAIN, type Palette } from '../mesh/material.ts';
import type { Mesh } from '../mesh/mesh.ts';
import { cornerNormals, SHARP } from '../mesh/normals.ts';
import { checkVariant, variantOf, variantsIn } from '../mesh/variants.ts';
import { messageOf, type Warn } from '../scene/errors.ts';
import { Queue } from '../scene/queue.ts';
import { isSized, type Settings } from '../scene/scene.ts';
import { inSlices } from '../scene/slices.ts';
import { packCorners } from '../state/corners.ts';
import type { Slots } from '../state/slots.ts';
import { batchesOf, type Batch } from './batch.ts';
import type { ClothView } from './cloth-view.ts';
import { FilePictures } from './file-pictures.ts';
import { colliderLook, type Pictures } from './looks.ts';
import { PieceDrawing } from './piece-drawing.ts';
import { SkinDrawing } from './skin-drawing.ts';

/** What is drawn, and what casts the shadows of the key light and of the sky. */
export type DrawLists = Record<'shown' | 'keyCasters' | 'skyCasters', Batch[]>;

const isSolid = ({ look }: Batch) => look.values.cutoff === 0;

/** Vertex colours need a white material under them. */
const paletteOf = ({ drawn }: ColliderShape): Palette =>
  drawn?.colors ? [PLAIN, ...(drawn.palette?.slice(1) ?? [])] : (drawn?.palette ?? []);

/** A simulation with what it takes to draw it. All that is made here is freed with the simulation. */
export class Drawable {
  readonly #view: ClothView;
  readonly #buffers;
  readonly #pieces: PieceDrawing[];
  /** All the simulated triangles. */
  readonly #whole: Batch;
  /** Each collider's, with its vertex colours and without. */
  readonly #colliders: Record<'own' | 'plain', Batch[]>[] = [];
  readonly #skins: SkinDrawing[] = [];
  readonly #pictures: FilePictures;
  readonly #preparations = new Queue();
  #asked?: { key: string; done: Promise<void> };
  /** The one whose pictures have been decoded. */
  #variant?: string;
  #dressed?: { settings: Settings; lists: DrawLists };

  /** It can be drawn once it has been through `prepare`. The `signal` must abort before the simulation is destroyed. */
  constructor(
    view: ClothView,
    private readonly signal: AbortSignal,
  ) {
    const { gpuCloth } = view;
    const { memory, cloth } = gpuCloth;
    const count = cloth.indices.length / 3;
    const attachment = gpuCloth.attach((slots) => ({
      drawnCorners: 3 * slots.triangles * CornerLayout.size,
      tints: 4 * slots.vertices,
    }));
    const own = { facets: memory.storage('facets', count * FacetLayout.size) };
    this.#view = view;
    this.#buffers = joined(() => [attachment.buffers, own]);
    this.#pieces = cloth.pieces.map((_, p) => new PieceDrawing(gpuCloth, p, own.facets));
    [this.#whole] = batchesOf(memory, cloth, (corner) => corner);
    this.#pictures = new FilePictures(memory, signal);
  }

  get buffers() {
    return this.#buffers();
  }

  get slots(): Slots {
    return this.#view.gpuCloth.slots;
  }

  /** Moves the corners of the detail that the cloth carries, and of the colliders that deform. */
  carry(recorder: Recorder): void {
    for (const { carrier } of this.#pieces) carrier?.run(recorder);
    for (const skin of this.#skins) skin.run(recorder);
  }

  /** Makes and decodes what the settings ask for, unless that has been done. What fails is a warning, so it never rejects. */
  prepare(settings: Settings, warn: Warn): Promise<void> {
    const wishes = settings.pieces.map((piece) => [piece.detail, isSized(piece)]);
    const key = JSON.stringify([settings.variant, wishes]);
    if (key !== this.#asked?.key) {
      const done = this.#preparations
        .run(() => this.#prepare(settings, warn))
        .catch((cause: unknown) => {
          const message = `The cloth is drawn without its detail or its texture-size. ${messageOf(cause)}`;
          if (!this.signal.aborted) warn({ code: 'attribute', message });
        });
      this.#asked = { key, done };
    }
    return this.#asked.done;
  }

  /** Has the next lists take the pictures anew. */
  invalidate(): void {
    this.#dressed = undefined;
  }

  listsFor(settings: Settings, ofPage: Pictures['ofPage']): DrawLists {
    if (this.#dressed?.settings === settings) return this.#dressed.lists;
    const pictures = { ofPage, ofFile: this.#pictures.textureOf };
    const pieces = this.#pieces.map((piece) => piece.dress(settings, this.#variant, pictures));
    const colliders = settings.colliders.flatMap((collider, c) => {
      const palette = paletteOf(this.#view.colliders.shapes[c]);
      const batches = collider.invisible
        ? []
        : this.#colliders[c]?.[collider.color ? 'plain' : 'own'];
      return (batches ?? []).map((batch) => {
        const own = variantOf(palette[batch.material], this.#variant);
        return batch.wear(colliderLook(own, collider, settings.view, pictures), {
          collider: c + 1,
        });
      });
    });
    const [shown, simulated] = [
      pieces.flatMap((each) => each.shown),
      pieces.flatMap((each) => each.simulated),
    ];
    const whole = this.#whole.wear({ values: { cutoff: 0 }, slots: {} }, { batch: EVERY_BATCH });
    const coarse = simulated.every(isSolid) ? [whole] : simulated;
    const bodies = colliders.filter((batch) => settings.view !== 'contacts' || isSolid(batch));
    const isCarried = shown.some(({ geometry }) => geometry.corners);
    const lists = {
      shown: [...shown, ...colliders],
      keyCasters: [...(isCarried ? shown : coarse), ...bodies],
      skyCasters: [...coarse, ...bodies],
    };
    this.#dressed = { settings, lists };
    return lists;
  }

  async #prepare({ variant, pieces }: Settings, warn: Warn): Promise<void> {
    const { gpuCloth, colliders } = this.#view;
    for (const shape of colliders.shapes.slice(this.#colliders.length))
      await this.#addCollider(shape);
    const palettes = [
      ...gpuCloth.cloth.pieces.map(({ palette }) => palette),
      ...colliders.shapes.map(paletteOf),
    ];
    await this.#pictures.decode(
      palettes.flat().map((material) => variantOf(material, variant)),
      warn,
    );
    if (variant !== this.#variant)
      checkVariant(variant, variantsIn(gpuCloth.cloth, colliders.shapes), warn);
    this.#variant = variant;
    const failures: unknown[] = [];
    for (const [p, piece] of this.#pieces.entries()) {
      await piece.prepare(pieces[p], this.signal).catch((cause: unknown) => {
        failures.push(cause);
        return piece.prepare({}, this.signal);
      });
      this.invalidate();
    }
    if (failures.length > 0) throw failures[0];
  }

  async #addCollider({ surface, drawn, rig }: ColliderShape): Promise<void> {
    const { memory } = this.#view.gpuCloth;
    const batches = async (mesh: Mesh) => {
      const normals = await inSlices(cornerNormals(mesh, SHARP.solid), this.signal);
      const packed = await inSlices(packCorners({ ...mesh, normals }), this.signal);
      this.signal.throwIfAborted();
      const skin = rig && new SkinDrawing(this.#view, this.#colliders.length, packed);
      if (skin) this.#skins.push(skin);
      const corners = skin?.corners ?? memory.vertices('collider corners', packed.corners.bytes);
      return batchesOf(memory, mesh, (c) => packed.indices[c], corners);
    };
    const own = await batches(
      drawn ?? { ...surface, positions: Float64Array.from(surface.positions) },
    );
    this.#colliders.push({
      own,
      plain: drawn?.colors ? await batches({ ...drawn, colors: undefined }) : own,
    });
  }
}
