/** Makes one garment of the triangles of a file. */
import { crossingsBetween, crossingsOf } from '../../geometry/intersections.ts';
import { mapPoints } from '../../geometry/pose.ts';
import { usedBox, type Surface } from '../../geometry/surface.ts';
import { addScaled, distance, pointAt, scaled, subtract } from '../../geometry/vector.ts';
import { stages, within, type Work } from '../../geometry/work.ts';
import { clean } from '../../mesh/clean.ts';
import { transferAttributes, CORNER_WEIGHTS, pickAttributes } from '../../mesh/attributes.ts';
import { cornersIn, findMates, findReversed, triangleOf } from '../../mesh/half-edges.ts';
import type { Mesh } from '../../mesh/mesh.ts';
import type { Warn } from '../../scene/errors.ts';
import { depenetrate } from './depenetrate.ts';
import { findOneSheet } from './one-sheet.ts';
import { findSeams, type Stitch } from './seams.ts';
import { sew, type Corner } from './sew.ts';
import { smoothingOf } from './smoothing.ts';
import { withoutTrims } from './trims.ts';

/** A mesh without its repeated and empty triangles, and with one vertex at each place. */
interface Welded extends Surface<Float64Array> {
  /** The vertex for each of the mesh's, or -1. */
  renumbered: Int32Array;
  /** For each vertex, the first of the mesh's. */
  firsts: Uint32Array;
  /** For each corner, the mesh's. */
  corners: Uint32Array;
  mates: Int32Array;
}

function* weld(mesh: Mesh): Work<Welded> {
  // About its own centre and at its own size, f32 tells vertices apart wherever the file has put them.
  const { low, high } = usedBox(mesh);
  const centre = addScaled(low, subtract(high, low), 0.5);
  const shrink = 1 / (distance(low, high) || 1);
  const local = mapPoints(mesh.positions, (point) => scaled(subtract(point, centre), shrink));
  const cleaned = yield* clean({ positions: Float32Array.from(local), indices: mesh.indices });
  const { indices, renumbered, kept } = cleaned;
  const firsts = new Uint32Array(cleaned.positions.length / 3);
  for (let n = renumbered.length - 1; n >= 0; n--)
    if (renumbered[n] >= 0) firsts[renumbered[n]] = n;
  const positions = new Float64Array(3 * firsts.length);
  firsts.forEach((n, i) => positions.set(pointAt(mesh.positions, n), 3 * i));
  const corners = cornersIn(kept);
  const mates = findMates(indices, firsts.length);
  return { positions, indices, renumbered, firsts, corners, mates };
}

/** Values that come in threes, for each of the given corners. */
function gather(triples: Float32Array, corners: ArrayLike<number>): Float32Array {
  return new Float32Array(3 * corners.length).map((_, n) => {
    return triples[3 * corners[triangleOf(n)] + (n % 3)];
  });
}

/** The mesh's own vertices, each where its welded one is. */
function positionsOf(mesh: Mesh, { positions, renumbered }: Welded): Float64Array {
  const own = mesh.positions.slice();
  renumbered.forEach((i, n) => i >= 0 && own.set(pointAt(positions, i), 3 * n));
  return own;
}

/** The mesh with only some of its welded triangles. */
function thinned(mesh: Mesh, { corners }: Welded, triangles: Uint32Array): Mesh {
  const kept = cornersIn(triangles).map((c) => corners[c]);
  return {
    ...pickAttributes(mesh, kept),
    positions: mesh.positions,
    indices: kept.map((c) => mesh.indices[c]),
    normals: mesh.normals && gather(mesh.normals, kept),
  };
}

function* asOneSheet(file: Mesh, warn: Warn): Work<[Mesh, Welded]> {
  const welded = yield* within(0, 0.15, weld(file));
  const { triangles, isSkin } = yield* within(0.2, 0.9, findOneSheet(welded, welded.mates, warn));
  if (3 * triangles.length === welded.indices.length) return [file, welded];
  const sheet = { ...thinned(file, welded, triangles), isSkin };
  return [sheet, yield* within(0.9, 1, weld(sheet))];
}

function sewn(mesh: Mesh, welded: Welded, stitches: readonly Stitch[]): Mesh {
  const { firsts, corners, indices } = welded;
  const divided = sew(welded, stitches);
  const whole = indices.map((_, c) => c).filter((c) => !divided.has(triangleOf(c)));
  const parts = [...divided.values()].flat();
  const cornerAt = (n: number): Corner => {
    if (n >= whole.length) return parts[n - whole.length];
    const c = whole[n];
    return { vertex: indices[c], triangle: triangleOf(c), weights: CORNER_WEIGHTS[c % 3] };
  };
  const originOf = (n: number) => {
    const { triangle, weights } = cornerAt(n);
    return { triangle: triangleOf(corners[3 * triangle]), weights };
  };
  const all = new Uint32Array(whole.length + parts.length);
  // Normals only tell where shading is sharp, so the nearest corner's will do.
  const nearest = all.map((_, n) => {
    const { triangle, weights } = originOf(n);
    return 3 * triangle + weights.indexOf(Math.max(...weights));
  });
  return {
    ...transferAttributes(mesh, all.length / 3, originOf),
    positions: positionsOf(mesh, welded),
    indices: all.map((_, n) => firsts[cornerAt(n).vertex]),
    normals: mesh.normals && gather(mesh.normals, nearest),
  };
}

/** Those that are left get a warning of their own when the scene starts. */
function* warnOfCrossings(before: Surface, after: Surface, warn: Warn): Work<void> {
  const { length: asRead } = yield* within(0, 0.5, crossingsOf(before, before));
  const left = asRead && (yield* within(0.5, 1, crossingsOf(after, after))).length;
  if (left >= asRead) return;
  const message =
    `The mesh crosses itself (${asRead} crossings). Sewing its seams and moving its layers ` +
    `apart has left ${left || 'none'}.`;
  warn({ code: 'intersections', message });
}

/**
 * Welds, sews and depenetrates a mesh, drops the triangles that cannot be simulated, and turns each
 * sheet's to face one way. Vertices keep their numbers, which pins use. It stays clear of the
 * `obstacles` that it was clear of. With `isOneSheet`, it also drops copies and inner skins. One
 * that `isCarried` loses its trims and its loose parts of `rigid` materials, and keeps the whole file as its original.
 */
export function* cleanUp(
  file: Mesh,
  warn: Warn = () => {},
  obstacles: readonly Surface[] = [],
  { isOneSheet = false, isCarried = false, rigid = [] as readonly number[] } = {},
): Work<Mesh> {
  const stage = stages();
  const [sheet, asRead] = isOneSheet
    ? yield* stage(0.4, asOneSheet(file, warn))
    : [file, yield* stage(0.1, weld(file))];
  const stitches = yield* stage(0.05, findSeams(asRead, asRead.mates));
  const isSewn = stitches.length > 0;
  let mesh = isSewn ? sewn(sheet, asRead, stitches) : sheet;
  let welded = isSewn ? yield* stage(0.1, weld(mesh)) : asRead;
  if (isCarried && welded.indices.length > 0) {
    const isRigid = (t: number) =>
      rigid.includes(mesh.materials?.[triangleOf(welded.corners[3 * t])] ?? 0);
    mesh = thinned(mesh, welded, yield* stage(0.1, withoutTrims(welded, welded.mates, isRigid)));
    welded = yield* stage(0.1, weld(mesh));
  }
  const { indices, firsts, corners, mates } = welded;
  if (indices.length === 0) return file;
  const before = { ...file, indices: asRead.indices.map((i) => asRead.firsts[i]) };
  const clear: Surface[] = [];
  for (const obstacle of obstacles) {
    if ((yield* stage(0.2, crossingsBetween(before, obstacle))) === 0) clear.push(obstacle);
  }
  const hasMoved = yield* stage(0.7, depenetrate(welded, clear));
  if (hasMoved || isSewn) yield* stage(1, warnOfCrossings(before, welded, warn));

  const normals = mesh.normals && gather(mesh.normals, corners);
  const order = indices.map((_, c) => c);
  for (const t of findReversed(indices, mates)) order.set([3 * t + 1, 3 * t], 3 * t);
  const attributes = pickAttributes(
    mesh,
    order.map((c) => corners[c]),
  );
  return {
    positions: positionsOf(mesh, welded),
    indices: order.map((c) => firsts[indices[c]]),
    ...(file.uvs && { uvs: attributes.uvs }),
    ...(file.materials && { materials: attributes.materials }),
    ...(normals && { smoothing: smoothingOf(indices, mates, normals) }),
    colors: attributes.colors,
    palette: file.palette,
    ...(sheet.isSkin && { isSkin: true }),
    original: isCarried ? file : { positions: file.positions, indices: file.indices },
  };
}
