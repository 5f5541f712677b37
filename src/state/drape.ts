/** Reads back what is drawn, for an export. */
import { weightsIn } from '../geometry/proximity.ts';
import { cornersOf } from '../geometry/surface.ts';
import { pointAt } from '../geometry/vector.ts';
import { CORNER_WEIGHTS, transferAttributes } from '../mesh/attributes.ts';
import type { Drape, LaidOutMesh } from '../mesh/drawn.ts';
import { triangleOf } from '../mesh/half-edges.ts';
import { panelsOf, type PieceSettings } from '../scene/scene.ts';
import { Carrier } from './carrier.ts';
import { drawnPieceOf, hasUvs } from './drawn-meshes.ts';
import type { GpuCloth } from './gpu-cloth.ts';
import type { Records } from './rest-shape.ts';

/** A piece with its splits, welded. A split triangle has the attributes of the loaded one that it lies in. */
function simulatedNow(
  { cloth }: GpuCloth,
  p: number,
  loaded: LaidOutMesh,
  now: Float32Array,
  { vertices, triangles }: Records,
) {
  const range = cloth.pieces[p].triangles;
  const slots = [...Array(triangles.length).keys()].filter((t) => {
    const [a, b] = triangles.vector(t, 'corners');
    return a !== b && cloth.pieceOf[cloth.indices[3 * triangles.get(t, 'origin')]] === p;
  });
  const corners = Uint32Array.from(slots.flatMap((t) => triangles.vector(t, 'corners')));
  const used = [...new Set(corners.toSorted())];
  const numbers = new Map(used.map((i, number) => [i, number]));
  const attributes = transferAttributes(loaded, slots.length, (c) => {
    const origin = triangles.get(slots[triangleOf(c)], 'origin');
    const own = CORNER_WEIGHTS[pointAt(cloth.indices, origin).indexOf(corners[c])];
    const weights = own ?? weightsIn(cornersOf(cloth, origin), vertices.vector(corners[c], 'rest'));
    return { triangle: origin - range.start, weights };
  });
  return {
    ...attributes,
    positions: Float64Array.from(used.flatMap((i) => pointAt(now, i))),
    restPositions: used.flatMap((i) => vertices.vector(i, 'rest')),
    indices: corners.map((i) => numbers.get(i) ?? 0),
  };
}

/**
 * The `pieces` as they are drawn now, in world space. Without `hasSplits`, they keep their triangles as the cloth
 * moves on, and `readPositions` gives their vertices at any later time. The cloth must stand still during each read.
 */
export async function openDrape(
  gpuCloth: GpuCloth,
  looks: readonly PieceSettings[],
  signal: AbortSignal,
  hasSplits = true,
) {
  const { cloth } = gpuCloth;
  const inWorld = (positions: ArrayLike<number>) =>
    Float32Array.from(positions, (x, n) => x + cloth.origin[n % 3]);
  const carriers: (Carrier | undefined)[] = [];
  const ownOf = async (p: number, now: Float32Array) => {
    const { start, end } = cloth.pieces[p].vertices;
    return (await carriers[p]?.read()) ?? { positions: now.subarray(3 * start, 3 * end) };
  };
  const [now, records] = await Promise.all([gpuCloth.readPositions(), gpuCloth.readRecords()]);
  const pieces = cloth.pieces.map(async ({ attributes, palette, source }, p): Promise<Drape> => {
    const { simulated, carried } = await drawnPieceOf(cloth, p, looks[p], signal);
    carriers[p] = carried && (await Carrier.create(gpuCloth, p, carried, signal));
    const {
      indices,
      uvs,
      flat,
      colors,
      materials,
      smoothing,
      positions: restPositions,
    } = carried ?? simulated;
    const mesh =
      hasSplits && !carried
        ? simulatedNow(gpuCloth, p, simulated, now, records)
        : {
            indices,
            uvs,
            flat,
            colors,
            materials,
            smoothing,
            restPositions,
            ...(await ownOf(p, now)),
          };
    const isPictured = panelsOf(looks[p]).some(
      ({ texture, normalMap, print }) => texture ?? normalMap ?? print,
    );
    return {
      ...{ ...mesh, palette, panels: source.panels, isLaidOut: source.isLaidOut },
      positions: Float64Array.from(inWorld(mesh.positions)),
      restPositions: inWorld(mesh.restPositions),
      uvs: hasUvs(attributes) || isPictured ? mesh.uvs : undefined,
    };
  });
  return {
    pieces: await Promise.all(pieces),
    async readPositions(): Promise<Float32Array[]> {
      const later = await gpuCloth.readPositions();
      return Promise.all(
        cloth.pieces.map(async (_, p) => inWorld((await ownOf(p, later)).positions)),
      );
    },
    close: () => carriers.forEach((carrier) => carrier?.destroy()),
  };
}
