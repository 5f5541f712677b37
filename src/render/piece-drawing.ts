import { EVERY_BATCH, FacetLayout, PIECES } from '../generated/shaders.ts';
import { pointAt } from '../geometry/vector.ts';
import { inTurn } from '../geometry/work.ts';
import { StructArray } from '../gpu/struct.ts';
import { hasOwnPrint } from '../mesh/appearance.ts';
import type { CarriedMesh, LaidOutMesh } from '../mesh/drawn.ts';
import { coveringOfPanel, panelAt } from '../mesh/panels.ts';
import { variantOf } from '../mesh/variants.ts';
import { panelsOf, type PieceSettings, type Settings } from '../scene/scene.ts';
import { inSlices } from '../scene/slices.ts';
import { Carrier } from '../state/carrier.ts';
import { colorAt } from '../state/corners.ts';
import { drawnPieceOf } from '../state/drawn-meshes.ts';
import { batchesOf, type Batch } from './batch.ts';
import type { DrawnCloth } from './cloth-view.ts';
import { clothLook, type Dressed, type Pictures } from './looks.ts';

/** What it takes to draw one piece: its simulated triangles, and any that are carried along. */
export class PieceDrawing {
  carrier?: Carrier;
  readonly #simulated: Batch[];
  #carried: Batch[] = [];
  #laidOut?: LaidOutMesh;
  /** For each panel. */
  #coverings: Dressed['covering'][] = [];

  constructor(
    private readonly gpuCloth: DrawnCloth,
    private readonly piece: number,
    /** The whole cloth's. */
    private readonly facets: GPUBuffer,
  ) {
    const { triangles, attributes } = gpuCloth.cloth.pieces[piece];
    const indices = gpuCloth.cloth.indices.subarray(3 * triangles.start, 3 * triangles.end);
    this.#simulated = batchesOf(
      gpuCloth.memory,
      { ...attributes, indices },
      (c) => 3 * triangles.start + c,
    );
  }

  /** Those of its detail. */
  get batches(): readonly Batch[] {
    return this.carrier ? this.#carried : this.#simulated;
  }

  /** Makes the layout and the detail that the `appearance` asks for. Calls may not overlap. */
  async prepare(appearance: Partial<PieceSettings>, signal: AbortSignal): Promise<void> {
    const { simulated, carried } = await drawnPieceOf(
      this.gpuCloth.cloth,
      this.piece,
      appearance,
      signal,
    );
    if (simulated !== this.#laidOut) await this.#sendFacets(simulated, signal);
    if (carried !== this.carrier?.mesh) await this.#carry(carried, signal);
  }

  /** Its batches with their looks. Only the shaded view has any that are carried. */
  dress({ pieces, view }: Settings, variant: string | undefined, pictures: Pictures) {
    const { piece } = this;
    const { palette, attributes, source } = this.gpuCloth.cloth.pieces[piece];
    const lookOf = ({ material }: Batch) => {
      const panel = panelAt(source, material);
      const appearance = panelsOf(pieces[piece])[panel];
      const covering = this.#coverings[hasOwnPrint(appearance, pieces[piece]) ? panel : 0];
      const dressed = { piece, appearance, covering, hasVertexColors: Boolean(attributes.colors) };
      return clothLook(variantOf(palette[material], variant), dressed, view, pictures);
    };
    const simulated = this.#simulated.map((each) =>
      each.wear(lookOf(each), { batch: piece + PIECES * each.material }),
    );
    const carried = this.#carried.map((each) => each.wear(lookOf(each), { batch: EVERY_BATCH }));
    return { simulated, shown: view === 'shaded' && this.carrier ? carried : simulated };
  }

  async #sendFacets(mesh: LaidOutMesh, signal: AbortSignal): Promise<void> {
    const { memory, cloth } = this.gpuCloth;
    const { start } = cloth.pieces[this.piece].triangles;
    const facets = new StructArray(FacetLayout, mesh.materials.length);
    const packing = inTurn(mesh.materials, (material, t) => {
      facets.set(t, {
        uvs: mesh.uvs.subarray(6 * t, 6 * t + 6),
        flats: mesh.flat.subarray(6 * t, 6 * t + 6),
        colors: [0, 1, 2].map((k) => colorAt(mesh, 3 * t + k)),
        corners: pointAt(cloth.indices, start + t),
        batch: this.piece + PIECES * material,
        smoothing: mesh.smoothing[t],
      });
    });
    await inSlices(packing, signal);
    signal.throwIfAborted();
    memory.device.queue.writeBuffer(this.facets, start * FacetLayout.size, facets.bytes);
    this.#laidOut = mesh;
    const { source } = cloth.pieces[this.piece];
    this.#coverings = Array.from({ length: 1 + (source.panels?.count ?? 0) }, (_, panel) =>
      coveringOfPanel(mesh, source, panel),
    );
  }

  async #carry(mesh: CarriedMesh | undefined, signal: AbortSignal): Promise<void> {
    const carrier = mesh && (await Carrier.create(this.gpuCloth, this.piece, mesh, signal));
    signal.throwIfAborted();
    const placeOf = (corner: number) => carrier!.packed.indices[corner];
    const batches = carrier
      ? batchesOf(this.gpuCloth.memory, carrier.mesh, placeOf, carrier.corners)
      : [];
    for (const old of [this.carrier, ...this.#carried]) old?.destroy();
    [this.carrier, this.#carried] = [carrier, batches];
  }
}
