import type { Mesh } from '../mesh/surface.ts';
import { ClothError } from '../scene/errors.ts';
import { formatOf } from './identify.ts';
import { decodeText } from './text.ts';
import { triangulate } from './triangulate.ts';

/** A decimal comma cannot be anything else, because spaces separate the fields. */
const NUMBER = /^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i;
const CORNER = /^([+-]?\d+)(?:\/([+-]?\d+)?(?:\/[+-]?\d*)?)?$/;

interface Face {
  corners: number[];
  /** The number of each corner's texture coordinates. It may name none. */
  uvs: number[];
  material: number;
  line: number;
}

const fault = (line: number, problem: string) =>
  new ClothError('format', `Line ${line} of the OBJ file ${problem}.`);

const quote = (field: string) => `"${field.length > 40 ? `${field.slice(0, 40)}…` : field}"`;

/** Yields each statement's fields and its first line, without comments, and with `\` joined. */
function* statements(text: string): Generator<[fields: string[], line: number]> {
  const lines = text.split(/\r\n?|\n/);
  const code = (n: number) => lines[n].replace(/#.*/, '').trim();
  for (let n = 0; n < lines.length; n++) {
    const line = n + 1;
    let statement = code(n);
    // A name may end in a backslash, as a Windows folder does. Only numbers are continued.
    while (statement.endsWith('\\') && /^(vt?|f)[\s\\]/i.test(statement) && n + 1 < lines.length) {
      statement = `${statement.slice(0, -1)} ${code(++n)}`.trim();
    }
    if (statement) yield [statement.split(/\s+/), line];
  }
}

const toNumber = (field: string) => (NUMBER.test(field) ? Number(field.replace(',', '.')) : NaN);

function readVertex(fields: string[], line: number): number[] {
  if (fields.length < 3) throw fault(line, 'has a vertex with fewer than three coordinates');
  return fields.slice(0, 3).map((field) => {
    const value = toNumber(field);
    if (Number.isFinite(value)) return value;
    throw fault(line, `has the coordinate ${quote(field)}, which is not a number`);
  });
}

function readFace(fields: string[], line: number, verticesSoFar: number, uvsSoFar: number) {
  if (fields.length < 3) throw fault(line, 'has a face with fewer than three corners');
  const corners = fields.map((field) => {
    const index = Number(CORNER.exec(field)?.[1]);
    if (!index) throw fault(line, `has the face corner ${quote(field)}, which names no vertex`);
    if (index < -verticesSoFar) {
      throw fault(line, `refers to vertex ${index}, but only ${verticesSoFar} come before it`);
    }
    return index > 0 ? index - 1 : verticesSoFar + index;
  });
  const uvs = fields.map((field) => {
    const index = Number(CORNER.exec(field)?.[2]);
    return index < 0 ? uvsSoFar + index : index - 1;
  });
  return { corners, uvs, line };
}

/** A name may have spaces in it, and `g` may also list several. */
const isNamed = (fields: string[], names: readonly string[]): string[] =>
  names.filter((name) => name === fields.join(' ') || fields.includes(name));

/**
 * The triangles of a Wavefront OBJ file, in the file's own units, with their texture coordinates
 * and materials, which are numbered from 1 as they appear.
 * With `names`, only the faces of those objects or groups are taken.
 */
export function parseObj(bytes: Uint8Array, names: readonly string[] = []): Mesh {
  if (formatOf(bytes) !== 'obj') throw new ClothError('format', 'This is glTF, not an OBJ file.');
  const text = decodeText(bytes);
  const positions: number[] = [];
  const uvs: number[] = [];
  const faces: Face[] = [];
  const within = { o: [] as string[], g: [] as string[] };
  const known = new Set<string>();
  const missing = new Set(names);
  const materials = new Map<string, number>();
  let material = 0;
  for (const [[keyword, ...fields], line] of statements(text)) {
    const kind = keyword.toLowerCase();
    if (kind === 'v') positions.push(...readVertex(fields, line));
    else if (kind === 'vt') uvs.push(toNumber(fields[0]), toNumber(fields[1] ?? '0'));
    else if (kind === 'o' || kind === 'g') {
      if (kind === 'o') within.g = [];
      within[kind] = isNamed(fields, names);
      known.add(fields.join(' '));
    } else if (kind === 'usemtl') {
      material = materials.get(fields.join(' ')) ?? materials.size + 1;
      materials.set(fields.join(' '), material);
    } else if (kind === 'f') {
      const face = readFace(fields, line, positions.length / 3, uvs.length / 2);
      const matches = [...within.o, ...within.g];
      for (const name of matches) missing.delete(name);
      if (names.length === 0 || matches.length > 0) faces.push({ ...face, material });
    }
  }

  const vertexCount = positions.length / 3;
  if (missing.size > 0 && vertexCount > 0) {
    const has = [...known].slice(0, 20).map(quote).join(', ') || 'no names';
    const wanted = [...missing].map(quote).join(', ');
    throw new ClothError('empty', `The OBJ file has no faces under ${wanted}. It has ${has}.`);
  }
  if (faces.length === 0) {
    if (vertexCount > 0) throw new ClothError('empty', 'The OBJ file has vertices but no faces.');
    if (statements(text).next().done) throw new ClothError('empty', 'The file is empty.');
    throw new ClothError('format', 'This is not an OBJ file: it has no vertices and no faces.');
  }
  return assemble(faces, positions, uvs);
}

/** Texture coordinates are no reason to refuse a file. A face that lacks some gets none. */
function assemble(faces: Face[], positions: number[], uvs: number[]): Mesh {
  const vertexCount = positions.length / 3;
  const indices: number[] = [];
  const cornerUvs: number[] = [];
  const materials: number[] = [];
  for (const face of faces) {
    const missing = face.corners.find((i) => i >= vertexCount);
    if (missing !== undefined) {
      throw fault(face.line, `refers to vertex ${missing + 1}, but the file has ${vertexCount}`);
    }
    const mapped = face.uvs.every((n) => Number.isFinite(Math.fround(uvs[2 * n] + uvs[2 * n + 1])));
    for (const k of triangulate(face.corners, positions)) {
      if (indices.push(face.corners[k]) % 3 === 0) materials.push(face.material);
      if (uvs.length > 0)
        cornerUvs.push(...[0, 1].map((c) => (mapped ? uvs[2 * face.uvs[k] + c] : 0)));
    }
  }
  return {
    positions: Float64Array.from(positions),
    indices: Uint32Array.from(indices),
    ...(uvs.length > 0 && { uvs: Float32Array.from(cornerUvs) }),
    ...(materials.some(Boolean) && { materials: Uint32Array.from(materials) }),
  };
}
