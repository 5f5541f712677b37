/** The surface of `detail="smooth"`: Phong tessellation (Boubekeur and Alexa, 2008), which keeps every vertex. */
import { cornersOf } from '../geometry/surface.ts';
import { addScaled, dot, normalize, pointAt, subtract, type Vector } from '../geometry/vector.ts';
import { inTurn, within, type Work } from '../geometry/work.ts';
import { transferAttributes } from './attributes.ts';
import { emptyBinding, type CarriedMesh, type LaidOutMesh } from './drawn.ts';
import { cornerNormals, SHARP } from './normals.ts';

/** An edge is cut into 2 to 4 parts: the most that give no more triangles than this. */
const MOST_TRIANGLES = 100_000;

const NONE: Vector = [0, 0, 0];

/** The corners of the small triangles in a large one, each as whole shares of `parts`. */
function gridOf(parts: number): Vector[] {
  const at = (b: number, c: number): Vector => [parts - b - c, b, c];
  const corners: Vector[] = [];
  for (let b = 0; b < parts; b++) {
    for (let c = 0; b + c < parts; c++) {
      corners.push(at(b, c), at(b + 1, c), at(b, c + 1));
      if (b + c < parts - 1) corners.push(at(b + 1, c), at(b + 1, c + 1), at(b, c + 1));
    }
  }
  return corners;
}

/** One on a crease has none, so that the two sides stay together. */
function vertexNormals({ indices }: LaidOutMesh, normals: Float32Array): Vector[] {
  const found: Vector[] = [];
  indices.forEach((i, corner) => {
    const own = pointAt(normals, corner);
    found[i] = Math.abs(dot(found[i] ?? own, own)) > 0.999 ? own : NONE;
  });
  return found;
}

export function* subdivide(mesh: LaidOutMesh, sharp = SHARP.cloth): Work<CarriedMesh> {
  const count = mesh.indices.length / 3;
  const parts = Math.min(Math.max(Math.floor(Math.sqrt(MOST_TRIANGLES / count)), 2), 4);
  const grid = gridOf(parts);
  const originOf = (corner: number) => ({
    triangle: Math.floor(corner / grid.length),
    weights: addScaled(NONE, grid[corner % grid.length], 1 / parts),
  });
  const coarse = yield* within(0, 0.1, cornerNormals(mesh, sharp));
  const shared = vertexNormals(mesh, coarse);

  const numbers = new Map<string, number>();
  const firsts: number[] = [];
  const indices = new Uint32Array(count * grid.length);
  const normals = new Float32Array(3 * indices.length);
  const numbering = inTurn(indices, (_, corner) => {
    const { triangle, weights } = originOf(corner);
    const shares = grid[corner % grid.length];
    const key = shares
      .flatMap((share, k) => (share ? `${mesh.indices[3 * triangle + k]} ${share}` : []))
      .sort()
      .join();
    if (!numbers.has(key)) numbers.set(key, firsts.push(corner) - 1);
    indices[corner] = numbers.get(key)!;
    const normal = weights.reduce(
      (sum: Vector, weight, k) => addScaled(sum, pointAt(coarse, 3 * triangle + k), weight),
      NONE,
    );
    normals.set(normalize(normal), 3 * corner);
  });
  yield* within(0.1, 0.8, numbering);

  const positions = new Float64Array(3 * firsts.length);
  const binding = emptyBinding(firsts.length);
  const placing = inTurn(firsts, (corner, i) => {
    const { triangle, weights } = originOf(corner);
    const corners = cornersOf(mesh, triangle);
    const level = corners.reduce((sum, point, k) => addScaled(sum, point, weights[k]), NONE);
    const rounded = corners.reduce((sum, point, k) => {
      const normal = shared[mesh.indices[3 * triangle + k]];
      return addScaled(sum, normal, (weights[k] * dot(normal, subtract(point, level))) / 2);
    }, level);
    positions.set(rounded, 3 * i);
    binding.triangles[i] = triangle;
    binding.weights.set(weights, 3 * i);
  });
  yield* within(0.8, 1, placing);
  return {
    ...transferAttributes(mesh, indices.length / 3, originOf),
    positions,
    indices,
    normals,
    binding,
  };
}
