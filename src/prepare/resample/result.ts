/** Reads the edited mesh out, with the source's UVs, colours and materials. */
import { weightsIn } from '../../geometry/proximity.ts';
import { cornersOf, type Surface } from '../../geometry/surface.ts';
import { pointAt } from '../../geometry/vector.ts';
import { transferAttributes, type SurfaceAttributes } from '../../mesh/attributes.ts';
import { FIXED, type EditableMesh } from './editable-mesh.ts';
import type { FeatureOptions } from './features.ts';

export interface Result extends Surface<Float64Array>, SurfaceAttributes {
  /** For each corner, the source's triangle under it. */
  sourceFaces: Uint32Array;
  /** 1 for each vertex that a pin names. */
  pinned: Int32Array;
}

export function resultOf(mesh: EditableMesh, { pinned, seams }: FeatureOptions): Result {
  mesh.compact();
  const { source, projector, positions, constraints, origins } = mesh;
  const indices = new Uint32Array(mesh.indices);
  const sourceFaces = indices.map((_, c) => mesh.sourceFaces[mesh.wedges[c]]);
  const attributes = transferAttributes(source, indices.length / 3, (n) => {
    const point = pointAt(positions, indices[n]);
    // Where the seams are not kept, the corners of a triangle may lie on different islands.
    const triangle = seams ? projector.walk(sourceFaces[n], ...point) : sourceFaces[n - (n % 3)];
    const weights = seams
      ? pointAt(projector.weights, 0)
      : weightsIn(cornersOf(source, triangle), point);
    return { triangle, weights };
  });
  const named = new Set(pinned);
  const stay = origins.map((origin, i) => Number(constraints[i] === FIXED && named.has(origin)));
  return { positions, indices, ...attributes, sourceFaces, pinned: stay };
}
