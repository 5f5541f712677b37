import { atOnce, isPause, type Work } from '../geometry/work.ts';

/** Who is next to whom in a triangle mesh. Any winding, and any number of faces on an edge. */
export interface Topology {
  /** Two vertices for each edge, the lower first. */
  edges: Uint32Array;
  /** Four vertices for each hinge: the ends of its edge, then its wings. */
  hinges: Uint32Array;
  /** How many edges have only one triangle. */
  borderCount: number;
  /** For each vertex, the other ends of its edges. */
  rings: number[][];
  /** For each vertex, its triangles. */
  fans: number[][];
  /** For each vertex, the number of its connected part. */
  parts: Uint32Array;
  partCount: number;
}

export function labelParts(rings: readonly number[][]): Pick<Topology, 'parts' | 'partCount'> {
  const parts = new Uint32Array(rings.length);
  const reached = new Uint8Array(rings.length);
  let partCount = 0;
  for (let seed = 0; seed < rings.length; seed++) {
    if (reached[seed]) continue;
    reached[seed] = 1;
    const queue = [seed];
    for (const i of queue) {
      parts[i] = partCount;
      for (const k of rings[i]) {
        if (!reached[k]) queue.push(k);
        reached[k] = 1;
      }
    }
    partCount++;
  }
  return { parts, partCount };
}

export const buildTopology = (indices: Uint32Array, vertexCount: number): Topology =>
  atOnce(findTopology(indices, vertexCount));

export function* findTopology(indices: Uint32Array, vertexCount: number): Work<Topology> {
  const rings = Array.from({ length: vertexCount }, (): number[] => []);
  const fans = Array.from({ length: vertexCount }, (): number[] => []);
  const edges: number[] = [];
  const hinges: number[] = [];
  /** For each edge, the wing of its latest triangle. It is negated, as `~wing`, while that is the only one. */
  const lastWing = new Map<number, number>();
  let borderCount = 0;
  for (let corner = 0; corner < indices.length; corner++) {
    if (isPause(corner)) yield corner / indices.length;
    const first = corner - (corner % 3);
    const wing = indices[corner];
    const [p, q] = [indices[first + ((corner + 1) % 3)], indices[first + ((corner + 2) % 3)]];
    const [a, b] = p < q ? [p, q] : [q, p];
    fans[wing].push(first / 3);
    const key = a * vertexCount + b;
    const otherWing = lastWing.get(key);
    lastWing.set(key, otherWing === undefined ? ~wing : wing);
    if (otherWing === undefined) {
      borderCount++;
      edges.push(a, b);
      rings[a].push(b);
      rings[b].push(a);
    } else {
      if (otherWing < 0) borderCount--;
      hinges.push(a, b, otherWing < 0 ? ~otherWing : otherWing, wing);
    }
  }
  return {
    edges: Uint32Array.from(edges),
    hinges: Uint32Array.from(hinges),
    borderCount,
    rings,
    fans,
    ...labelParts(rings),
  };
}
