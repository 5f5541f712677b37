import type { Surface } from '../mesh/surface.ts';
import { ClothError } from '../scene/errors.ts';
import { decodeMeshText } from './text.ts';
import { triangulate } from './triangulate.ts';

/** A decimal comma cannot be anything else, because spaces separate the fields. */
const NUMBER = /^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i;
const CORNER = /^([+-]?\d+)(\/[+-]?\d*){0,2}$/;

interface Face {
  corners: number[];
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
    while (statement.endsWith('\\') && /^[vf][\s\\]/i.test(statement) && n + 1 < lines.length) {
      statement = `${statement.slice(0, -1)} ${code(++n)}`.trim();
    }
    if (statement) yield [statement.split(/\s+/), line];
  }
}

function readVertex(fields: string[], line: number): number[] {
  if (fields.length < 3) throw fault(line, 'has a vertex with fewer than three coordinates');
  return fields.slice(0, 3).map((field) => {
    const value = NUMBER.test(field) ? Number(field.replace(',', '.')) : NaN;
    if (Number.isFinite(value)) return value;
    throw fault(line, `has the coordinate ${quote(field)}, which is not a number`);
  });
}

function readFace(fields: string[], line: number, verticesSoFar: number): Face {
  if (fields.length < 3) throw fault(line, 'has a face with fewer than three corners');
  const corners = fields.map((field) => {
    const index = Number(CORNER.exec(field)?.[1]);
    if (!index) throw fault(line, `has the face corner ${quote(field)}, which names no vertex`);
    if (index < -verticesSoFar) {
      throw fault(line, `refers to vertex ${index}, but only ${verticesSoFar} come before it`);
    }
    return index > 0 ? index - 1 : verticesSoFar + index;
  });
  return { corners, line };
}

/** The triangles of a Wavefront OBJ file, in the file's own units. Only `v` and `f` are read. */
export function parseObj(bytes: Uint8Array): Surface<Float64Array> {
  const text = decodeMeshText(bytes);
  const positions: number[] = [];
  const faces: Face[] = [];
  for (const [[keyword, ...fields], line] of statements(text)) {
    const kind = keyword.toLowerCase();
    if (kind === 'v') positions.push(...readVertex(fields, line));
    else if (kind === 'f') faces.push(readFace(fields, line, positions.length / 3));
  }

  const vertexCount = positions.length / 3;
  if (faces.length === 0) {
    if (vertexCount > 0) throw new ClothError('empty', 'The OBJ file has vertices but no faces.');
    if (statements(text).next().done) throw new ClothError('empty', 'The file is empty.');
    throw new ClothError('format', 'This is not an OBJ file: it has no vertices and no faces.');
  }
  const indices = faces.flatMap(({ corners, line }) => {
    const missing = corners.find((i) => i >= vertexCount);
    if (missing === undefined) return triangulate(corners, positions);
    throw fault(line, `refers to vertex ${missing + 1}, but the file has ${vertexCount}`);
  });
  return { positions: Float64Array.from(positions), indices: Uint32Array.from(indices) };
}
