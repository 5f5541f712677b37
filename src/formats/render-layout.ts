/** Renderers have one index for all attributes, so a vertex is repeated wherever its corners differ. */
import { pointAt } from '../geometry/vector.ts';
import { Numbering, valuesAt, type ExportMesh } from './export-mesh.ts';

/** Numbers the vertices of some `corners`. `cornerOf` has a corner for each. In a mesh that moves, those that only start at one place stay apart. */
export function indexCorners(
  { positions, indices, normals, uvs, colors, motion }: ExportMesh,
  corners: readonly number[],
) {
  const vertices = new Numbering();
  const cornerOf: number[] = [];
  const list = corners.map((corner) => {
    const place = motion ? indices[corner] : pointAt(positions, indices[corner]);
    const vertex = vertices.of(
      [
        place,
        valuesAt(normals, 3, corner),
        valuesAt(uvs, 2, corner),
        valuesAt(colors, 3, corner),
      ].join(),
    );
    cornerOf[vertex] = corner;
    return vertex;
  });
  return { cornerOf, list };
}

/** All the primitives of a GLB file of these meshes, one after the other. */
export function renderLayoutOf(meshes: readonly ExportMesh[]) {
  const vertices: { mesh: ExportMesh; piece: number; corner: number }[] = [];
  const indices = meshes.flatMap((mesh, piece) =>
    mesh.parts.flatMap(({ corners }) => {
      const [{ cornerOf, list }, first] = [indexCorners(mesh, corners), vertices.length];
      for (const corner of cornerOf) vertices.push({ mesh, piece, corner });
      return list.map((vertex) => first + vertex);
    }),
  );
  const layer = (at: (mesh: ExportMesh, corner: number) => readonly number[]) =>
    Float32Array.from(vertices.flatMap(({ mesh, corner }) => at(mesh, corner)));
  return {
    positions: layer((mesh, corner) => pointAt(mesh.positions, mesh.indices[corner])),
    restPositions: layer((mesh, corner) =>
      pointAt(mesh.restPositions ?? mesh.positions, mesh.indices[corner]),
    ),
    normals: layer(({ normals }, corner) => valuesAt(normals, 3, corner)),
    uvs: layer(({ uvs }, corner) => (uvs ? valuesAt(uvs, 2, corner) : [0, 0])),
    indices: Uint32Array.from(indices),
    pieces: Uint16Array.from(vertices, ({ piece }) => piece),
  };
}
