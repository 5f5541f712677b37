/** Reads back what is drawn, for an export. */
import { weightsIn } from '../geometry/proximity.ts';
import { cornersOf } from '../geometry/surface.ts';
import { pointAt } from '../geometry/vector.ts';
import { CORNER_WEIGHTS, transferAttributes } from '../mesh/attributes.ts';
import type { CarriedMesh, Drape, LaidOutMesh } from '../mesh/drawn.ts';
import { triangleOf } from '../mesh/half-edges.ts';
import type { Mesh } from '../mesh/mesh.ts';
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
): Mesh {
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
    indices: corners.map((i) => numbers.get(i) ?? 0),
  };
}

async function carriedNow(
  gpuCloth: GpuCloth,
  p: number,
  mesh: CarriedMesh,
  signal: AbortSignal,
): Promise<Mesh> {
  const carrier = await Carrier.create(gpuCloth, p, mesh, signal);
  const { indices, uvs, flat, colors, materials } = mesh;
  const now = await carrier.read().finally(() => carrier.destroy());
  return { ...now, indices, uvs, flat, colors, materials };
}

/** Each piece as it is drawn now, in world space, with its palette. The cloth must stand still meanwhile. */
export async function readDrape(
  gpuCloth: GpuCloth,
  looks: readonly PieceSettings[],
  signal: AbortSignal,
): Promise<Drape[]> {
  const { cloth } = gpuCloth;
  const [now, records] = await Promise.all([gpuCloth.readPositions(), gpuCloth.readRecords()]);
  const pieces = cloth.pieces.map(async ({ attributes, palette, source }, p) => {
    const { simulated, carried } = await drawnPieceOf(cloth, p, looks[p], signal);
    const mesh = carried
      ? await carriedNow(gpuCloth, p, carried, signal)
      : simulatedNow(gpuCloth, p, simulated, now, records);
    const isPictured = panelsOf(looks[p]).some(
      ({ texture, normalMap, print }) => texture ?? normalMap ?? print,
    );
    return {
      ...mesh,
      positions: mesh.positions.map((x, n) => Math.fround(x + cloth.origin[n % 3])),
      uvs: hasUvs(attributes) || isPictured ? mesh.uvs : undefined,
      palette,
      panels: source.panels,
      isLaidOut: source.isLaidOut,
    };
  });
  return Promise.all(pieces);
}
