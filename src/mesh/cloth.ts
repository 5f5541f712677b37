import { joinSurfaces, type Surface } from '../geometry/surface.ts';
import { distance, pointAt, type Vector } from '../geometry/vector.ts';
import { atOnce, within, type Work } from '../geometry/work.ts';
import type { Fabric } from '../scene/fabrics.ts';
import { panelsOf, type PieceSettings } from '../scene/scene.ts';
import type { SurfaceAttributes } from './attributes.ts';
import { panelAt } from './panels.ts';
import { cleanPiece, originFor, type CleanPiece, type PieceInput } from './piece.ts';
import { findTopology, type Topology } from './topology.ts';

/** From `start` up to, but not including, `end`. */
export interface Range {
  start: number;
  end: number;
}

export interface ClothPiece extends Pick<CleanPiece, 'axes' | 'source' | 'palette'> {
  /** Of its triangles as loaded. */
  attributes: SurfaceAttributes;
  vertices: Range;
  triangles: Range;
  /** Where the fabrics of its panels start among those of the cloth, and the panels that have any triangles. */
  firstFabric: number;
  usedPanels: number[];
  medianEdge: number;
}

/** All the pieces of a scene as one surface. Its positions are its rest shape, relative to `origin`. */
export interface Cloth extends Surface<Float32Array> {
  origin: Vector;
  topology: Topology;
  pieces: ClothPiece[];
  /** The piece of each vertex. */
  pieceOf: Uint16Array;
  /** That of the finest piece. */
  medianEdge: number;
}

export function medianEdgeLength(positions: ArrayLike<number>, edges: ArrayLike<number>): number {
  const lengths = Float64Array.from({ length: edges.length / 2 }, (_, e) =>
    distance(pointAt(positions, edges[2 * e]), pointAt(positions, edges[2 * e + 1])),
  );
  return lengths.sort()[lengths.length >> 1];
}

/** Those that the piece is made of. */
export const fabricsIn = ({ usedPanels }: ClothPiece, settings: PieceSettings): Fabric[] =>
  usedPanels.map((panel) => panelsOf(settings)[panel].fabric);

/** No edge joins two pieces, so both ends of an edge pass the filter or neither does. */
export const edgesWithin = ({ edges }: Topology, { start, end }: Range): Uint32Array =>
  edges.filter((i) => i >= start && i < end);

/**
 * Pieces are never welded to one another. About the same origin, a piece always gets the same
 * vertices, which lets it carry on from one load to the next.
 */
export function* joinPieces(inputs: readonly PieceInput[], keptOrigin?: Vector): Work<Cloth> {
  const ownOrigin = originFor(inputs);
  const origin = keptOrigin ?? ownOrigin;
  const cleaned: CleanPiece[] = [];
  for (const [p, input] of inputs.entries()) {
    const [from, to] = [p, p + 1].map((n) => (0.5 * n) / inputs.length);
    yield from;
    cleaned.push(yield* within(from, to, cleanPiece(input, origin)));
    yield to;
  }
  let [vertexCount, triangleCount] = [0, 0];
  const ranges = cleaned.map((piece) => ({
    vertices: { start: vertexCount, end: (vertexCount += piece.positions.length / 3) },
    triangles: { start: triangleCount, end: (triangleCount += piece.indices.length / 3) },
  }));
  const { indices, positions: joined } = joinSurfaces(cleaned);
  const positions = Float32Array.from(joined);
  const topology = yield* within(0.5, 1, findTopology(indices, vertexCount));
  yield 1;
  let fabricCount = 0;
  const pieceOf = new Uint16Array(vertexCount);
  const pieces = cleaned.map(({ axes, source, palette, uvs, colors, materials, smoothing }, p) => {
    const { vertices } = ranges[p];
    pieceOf.fill(p, vertices.start, vertices.end);
    const medianEdge = medianEdgeLength(positions, edgesWithin(topology, vertices));
    const attributes = { uvs, colors, materials, smoothing };
    const firstFabric = fabricCount;
    fabricCount += 1 + (source.panels?.count ?? 0);
    const usedPanels = [...new Set(materials)].map((material) => panelAt(source, material));
    return { ...ranges[p], firstFabric, usedPanels, axes, source, palette, attributes, medianEdge };
  });
  return {
    positions,
    indices,
    origin,
    topology,
    pieces,
    pieceOf,
    medianEdge: Math.min(...pieces.map((piece) => piece.medianEdge)),
  };
}

export const prepareCloth = (inputs: readonly PieceInput[], keptOrigin?: Vector): Cloth =>
  atOnce(joinPieces(inputs, keptOrigin));

/** Simulated positions in world space. */
export function toWorld({ origin }: Cloth, positions: Float32Array): Float32Array {
  return positions.map((value, n) => value + origin[n % 3]);
}
