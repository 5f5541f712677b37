/** What is drawn of a piece, at rest. It is worked out when it is first asked for, and kept from load to load. */
import { runTask } from '../formats/optional/run.ts';
import { weightsIn } from '../geometry/proximity.ts';
import { cornersOf, type Surface } from '../geometry/surface.ts';
import { pointAt } from '../geometry/vector.ts';
import { transferAttributes } from '../mesh/attributes.ts';
import type { Cloth } from '../mesh/cloth.ts';
import type { Binding, CarriedMesh, LaidOutMesh } from '../mesh/drawn.ts';
import { flatFromSides, flatFromUvs, projectedUvs, trueShareOf } from '../mesh/layout.ts';
import type { Mesh } from '../mesh/mesh.ts';
import { cornerNormals, SHARP } from '../mesh/normals.ts';
import { transformed } from '../mesh/transform.ts';
import { isSized as hasSizedPicture, type PieceSettings } from '../scene/scene.ts';
import { inSlices } from '../scene/slices.ts';

/** A texture's real size goes by the UVs if they are true on this share of the cloth. */
const TRUE_SHARE = 0.5;

export interface DrawnPiece {
  simulated: LaidOutMesh;
  carried?: CarriedMesh;
}

/** By the positions of the piece's input, which a later load shares if the piece is unchanged. */
const kept = new WeakMap<object, Map<string, unknown>>();

/** Asks the same of the same piece once, unless that fails. */
async function once<T>(cloth: Cloth, p: number, what: unknown, make: () => Promise<T>): Promise<T> {
  const { sewn, transform } = cloth.pieces[p].source;
  const { positions } = sewn ?? cloth.pieces[p].source;
  const key = JSON.stringify([what, transform, cloth.origin]);
  const known = kept.get(positions) ?? new Map<string, unknown>();
  kept.set(positions, known);
  if (!known.has(key)) known.set(key, await make());
  return known.get(key) as T;
}

const quietly = (signal: AbortSignal) => ({ signal, warn() {}, progress() {} });
const bare = ({ positions, indices }: Surface): Surface => ({ positions, indices });

export const hasUvs = ({ uvs }: Pick<Mesh, 'uvs'>): boolean => uvs?.some(Boolean) ?? false;

async function layOut(
  cloth: Cloth,
  p: number,
  isSized: boolean,
  signal: AbortSignal,
): Promise<LaidOutMesh> {
  const { vertices, triangles, attributes, palette, axes, source } = cloth.pieces[p];
  const surface = {
    positions: Float64Array.from(cloth.positions.subarray(3 * vertices.start, 3 * vertices.end)),
    indices: cloth.indices
      .slice(3 * triangles.start, 3 * triangles.end)
      .map((i) => i - vertices.start),
  };
  const pattern = source.isLaidOut
    ? attributes.uvs
    : hasUvs(attributes)
      ? flatFromUvs(surface, attributes.uvs)
      : undefined;
  const needsPanels =
    isSized && !source.isLaidOut && !(pattern && trueShareOf(surface, pattern) > TRUE_SHARE);
  const flat = needsPanels
    ? await runTask('prepare', 'layFlat', { cloth: surface, axes }, quietly(signal))
    : (pattern ?? flatFromSides(surface, axes));
  const uvs = hasUvs(attributes) ? attributes.uvs : projectedUvs(surface, axes);
  return { ...surface, ...attributes, uvs, flat, palette };
}

/** Each triangle of the file continues the layout of the simulated one that its first corner rides on. */
function layoutUnder(file: Mesh, simulated: LaidOutMesh, { triangles }: Binding) {
  return transferAttributes(simulated, file.indices.length / 3, (corner) => {
    const triangle = triangles[file.indices[corner - (corner % 3)]];
    return {
      triangle,
      weights: weightsIn(
        cornersOf(simulated, triangle),
        pointAt(file.positions, file.indices[corner]),
      ),
    };
  });
}

async function carryFile(
  cloth: Cloth,
  p: number,
  simulated: LaidOutMesh,
  isSized: boolean,
  signal: AbortSignal,
) {
  const { original, transform, panels, seams } = cloth.pieces[p].source;
  // A file that is sewn has another shape than its cloth.
  if (!original || seams) return undefined;
  const file = transformed(original, transform, cloth.origin);
  const [binding, normals] = await Promise.all([
    once(cloth, p, 'binding', () =>
      runTask(
        'prepare',
        'bindFile',
        {
          file: { ...bare(file), materials: file.materials },
          cloth: bare(simulated),
          rigid: panels?.rigid,
        },
        quietly(signal),
      ),
    ),
    inSlices(cornerNormals(file, SHARP.cloth), signal),
  ]);
  const pattern = hasUvs(file) ? flatFromUvs(file, file.uvs!) : undefined;
  const isTrue = pattern && (!isSized || trueShareOf(file, pattern) > TRUE_SHARE);
  const flat = isTrue ? pattern : layoutUnder(file, simulated, binding).flat;
  const uvs = hasUvs(file) ? file.uvs : projectedUvs(file, cloth.pieces[p].axes);
  return { ...file, uvs, flat, normals, binding };
}

export async function drawnPieceOf(
  cloth: Cloth,
  p: number,
  look: Partial<PieceSettings>,
  signal: AbortSignal,
): Promise<DrawnPiece> {
  const [{ detail = 'simulated' }, isSized] = [look, hasSizedPicture(look)];
  const simulated = await once(cloth, p, isSized, () => layOut(cloth, p, isSized, signal));
  const carried = await once<CarriedMesh | undefined>(cloth, p, [detail, isSized], async () => {
    // Flat cloth has no creases, however it lay when it was loaded.
    const sharp = cloth.pieces[p].source.flatRest ? -1 : SHARP.cloth;
    const plain = { ...simulated, palette: undefined };
    if (detail === 'smooth')
      return runTask('prepare', 'smooth', { cloth: plain, sharp }, quietly(signal));
    return detail === 'file' ? carryFile(cloth, p, simulated, isSized, signal) : undefined;
  });
  return { simulated, carried };
}
