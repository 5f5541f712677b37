/** One piece of cloth, from the surface that was read to the triangles that are simulated. */
import { quaternionOf, rotate } from '../geometry/pose.ts';
import { boxAround, usedBox, type Box, type Surface } from '../geometry/surface.ts';
import { addScaled, distance, length, scaled, subtract, type Vector } from '../geometry/vector.ts';
import { type Work } from '../geometry/work.ts';
import { ClothError } from '../scene/errors.ts';
import type { Transform } from '../scene/scene.ts';
import { clean } from './clean.ts';
import { pickAttributes, type SurfaceAttributes } from './attributes.ts';
import { cornersIn } from './half-edges.ts';
import type { Palette } from './material.ts';
import type { Mesh } from './mesh.ts';
import { transformedPoints } from './transform.ts';

export interface Seam {
  /** For messages. */
  name: string;
  /** Vertices of the piece's mesh that are to become one. */
  pairs: readonly (readonly [number, number])[];
}

/** A vertex whose stitch heads for a `meeting` point, in the piece's own coordinates. With none, it keeps its height. */
export interface Guide {
  vertex: number;
  meeting?: Vector;
}

/** Squares of areas must stay well inside the range of f32. */
export const SIZES = { least: 1e-4, most: 1e5 };
/** Cloth this many of its own sizes from the world's origin is simulated about an origin of its own. */
const FAR = 4;

export interface PieceInput {
  /** In metres, in the piece's own coordinates. */
  mesh: Mesh;
  transform: Transform;
  /** The same as its file has it, if that has paints, or a rig that it shares with a collider. */
  file?: Mesh;
  /** If it has any: the panel `of` each material number, and the numbers that are on `rigid` ones. */
  panels?: { count: number; of: readonly number[]; rigid: readonly number[] };
  /** If it is flat at rest: each corner of each triangle there, in metres across the grain and along it. */
  flatRest?: Float32Array;
  /** Whether its UVs are in metres of cloth. */
  isLaidOut?: boolean;
  /** Those that are still open. */
  seams?: readonly Seam[];
  guides?: readonly Guide[];
  /** Once any have been joined: how many times, and where the cloth then had the mesh's vertices. Those at one place are one. */
  sewn?: { joins: number; positions: Float32Array };
}

export interface CleanPiece extends Surface<Float32Array>, SurfaceAttributes {
  palette: Palette;
  /** The piece's own Y and X axes. Without UVs, threads run along the first that a triangle allows. */
  axes: readonly [Vector, Vector];
  /** The input, the piece's vertex for each of its vertices, and its triangle for each of the piece's. */
  source: Pick<Mesh, 'positions' | 'indices' | 'original'> & {
    renumbered: Int32Array;
    kept: number[];
  } & Omit<PieceInput, 'mesh'>;
}

/** Where the piece is in the world. Throws if it is too large to simulate. */
export function boxOfPiece(input: PieceInput): Box {
  const box = usedBox({
    positions: transformedPoints(input.mesh.positions, input.transform),
    indices: input.mesh.indices,
  });
  const size = distance(box.low, box.high);
  if (size <= SIZES.most) return box;
  throw new ClothError('too-large', `The cloth is ${size} m across. Check its units and scale.`);
}

export function originFor(inputs: readonly PieceInput[]): Vector {
  const { low, high } = boxAround(
    inputs.map(boxOfPiece).flatMap((box) => [...box.low, ...box.high]),
  );
  const centre = addScaled(low, subtract(high, low), 0.5);
  return scaled(centre, length(centre) > FAR * distance(low, high) ? 1 : 0);
}

export function* cleanPiece(input: PieceInput, origin: Vector): Work<CleanPiece> {
  const { mesh, ...others } = input;
  const { transform, sewn } = input;
  const { positions, indices, renumbered, kept } = yield* clean({
    positions:
      sewn?.positions ?? Float32Array.from(transformedPoints(mesh.positions, transform, origin)),
    indices: mesh.indices,
  });
  if (indices.length === 0) throw new ClothError('empty', 'No triangle of the mesh has any area.');
  const { low, high } = boxAround(positions);
  const size = distance(low, high);
  if (size < SIZES.least) {
    throw new ClothError('empty', `The cloth is only ${size} m across. Check its units and scale.`);
  }
  const rotation = quaternionOf(transform.rotation);
  yield 1;
  return {
    positions,
    indices,
    ...pickAttributes(mesh, cornersIn(kept)),
    palette: mesh.palette ?? [],
    axes: [rotate(rotation, [0, 1, 0]), rotate(rotation, [1, 0, 0])],
    source: {
      positions: mesh.positions,
      indices: mesh.indices,
      original: mesh.original,
      renumbered,
      kept,
      ...others,
    },
  };
}
