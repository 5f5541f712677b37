import { ClothError } from '../scene/errors.ts';
import type { Transform, Vector } from '../scene/scene.ts';
import { clean } from './clean.ts';
import { boxAround, type Surface } from './surface.ts';
import { buildTopology, type Topology } from './topology.ts';
import { addScaled, distance, length, pointAt, scaled, subtract } from './vector.ts';

/** Cloth this many of its own sizes from the world's origin is simulated about an origin of its own. */
const FAR = 4;
/** Squares of areas must stay well inside the range of f32. */
const SIZES = { least: 1e-4, most: 1e5 };

/** A surface made ready to simulate. Its positions are its rest shape, relative to `origin`. */
export interface Cloth extends Surface<Float32Array> {
  origin: Vector;
  topology: Topology;
  medianEdge: number;
  /** The piece's own Y and X axes. Threads run along the first, where a triangle allows. */
  grain: readonly [Vector, Vector];
  /** The input, in the piece's own coordinates, and the cloth's vertex for each of its vertices. */
  source: Surface & { renumbered: Int32Array };
}

function rotated(point: Vector, degrees: Vector): Vector {
  const result: [number, number, number] = [...point];
  degrees.forEach((angle, axis) => {
    const [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
    const [cos, sin] = [Math.cos((angle * Math.PI) / 180), Math.sin((angle * Math.PI) / 180)];
    [result[u], result[v]] = [cos * result[u] - sin * result[v], sin * result[u] + cos * result[v]];
  });
  return result;
}

function transformed(positions: ArrayLike<number>, transform: Transform): Float64Array {
  const { scale, rotation, position } = transform;
  const x = rotated([scale[0], 0, 0], rotation);
  const y = rotated([0, scale[1], 0], rotation);
  const z = rotated([0, 0, scale[2]], rotation);
  return Float64Array.from({ length: positions.length }, (_, n) => {
    const [k, first] = [n % 3, n - (n % 3)];
    return (
      position[k] +
      positions[first] * x[k] +
      positions[first + 1] * y[k] +
      positions[first + 2] * z[k]
    );
  });
}

/** The box around the vertices that triangles use. Files often hold strays far away. */
export function usedBox({ positions, indices }: Surface): ReturnType<typeof boxAround> {
  return boxAround([...new Set(indices)].flatMap((i) => pointAt(positions, i)));
}

export function medianEdgeLength(positions: ArrayLike<number>, edges: Uint32Array): number {
  const lengths = Float64Array.from({ length: edges.length / 2 }, (_, e) =>
    distance(pointAt(positions, edges[2 * e]), pointAt(positions, edges[2 * e + 1])),
  );
  return lengths.sort()[lengths.length >> 1];
}

export function prepareCloth(source: Surface, transform: Transform): Cloth {
  const world = transformed(source.positions, transform);
  const { low, high } = usedBox({ positions: world, indices: source.indices });
  const size = distance(low, high);
  if (!(size <= SIZES.most)) {
    throw new ClothError('too-large', `The cloth is ${size} m across. Check its units and scale.`);
  }
  const centre = addScaled(low, subtract(high, low), 0.5);
  const origin = scaled(centre, length(centre) > FAR * size ? 1 : 0);
  const { positions, indices, renumbered } = clean({
    positions: Float32Array.from(world, (value, n) => value - origin[n % 3]),
    indices: source.indices,
  });
  if (indices.length === 0) throw new ClothError('empty', 'No triangle of the mesh has any area.');
  if (size < SIZES.least) {
    throw new ClothError('empty', `The cloth is only ${size} m across. Check its units and scale.`);
  }
  const topology = buildTopology(indices, positions.length / 3);
  return {
    positions,
    indices,
    origin,
    topology,
    medianEdge: medianEdgeLength(positions, topology.edges),
    grain: [rotated([0, 1, 0], transform.rotation), rotated([1, 0, 0], transform.rotation)],
    source: { ...source, renumbered },
  };
}

/** Simulated positions in world space. */
export function toWorld({ origin }: Cloth, positions: Float32Array): Float32Array {
  return positions.map((value, n) => value + origin[n % 3]);
}
