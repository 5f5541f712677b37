/** Checks triangles that a program hands over, and copies them. */
import { limit, MAX_TRIANGLES, MAX_VERTICES } from '../formats/limits.ts';
import type { Mesh } from '../mesh/mesh.ts';
import { ClothError } from '../scene/errors.ts';

export const MESH_KEYS = ['positions', 'indices', 'uvs'];

/** `path` names the mesh in an error. */
export function meshFrom(data: Record<string, unknown>, path: string): Mesh {
  const fault = (problem: string) => new ClothError('format', `${path}.${problem}.`);
  const listOf = (name: string, each: number) => {
    const list = data[name] as ArrayLike<unknown>;
    const isList = Array.isArray(list) || (ArrayBuffer.isView(list) && 'length' in list);
    if (!isList) throw fault(`${name} must be an array of numbers, or a typed array`);
    if (list.length % each === 0) return list;
    throw fault(`${name} has ${list.length} numbers, which is not a multiple of ${each}`);
  };
  const check = (name: string, wanted: string, accepts: (value: number) => boolean) => {
    const list = data[name] as ArrayLike<number>;
    for (let n = 0; n < list.length; n++) {
      if (!accepts(list[n])) throw fault(`${name}[${n}] is ${list[n]}. It must be ${wanted}`);
    }
    return list;
  };

  const [vertices, triangles] = ['positions', 'indices'].map((name) => listOf(name, 3).length / 3);
  limit(vertices, MAX_VERTICES, 'vertices');
  limit(triangles, MAX_TRIANGLES, 'triangles');
  if (triangles === 0) throw new ClothError('empty', `${path} has no triangles.`);
  const positions = Float64Array.from(check('positions', 'a finite number', Number.isFinite));
  const isVertex = (i: number) => Number.isInteger(i) && i >= 0 && i < vertices;
  const indices = Uint32Array.from(
    check('indices', `the number of one of the ${vertices} vertices, counted from 0`, isVertex),
  );
  if (data.uvs === undefined || data.uvs === null) return { positions, indices };

  const { length } = listOf('uvs', 1);
  if (length !== 2 * vertices) {
    throw fault(`uvs has ${length} numbers, and ${vertices} vertices need ${2 * vertices}`);
  }
  const given = check('uvs', 'a finite number', Number.isFinite);
  const uvs = new Float32Array(2 * indices.length);
  for (let n = 0; n < uvs.length; n++) uvs[n] = given[2 * indices[n >> 1] + (n & 1)];
  return { positions, indices, uvs };
}
