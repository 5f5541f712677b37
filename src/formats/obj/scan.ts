/** One pass over an OBJ file, into flat lists. */
import { ClothError } from '../../scene/errors.ts';
import { limit, MAX_TRIANGLES, MAX_VERTICES } from '../limits.ts';
import { quote } from '../reading.ts';
import { Fields } from './fields.ts';

/** Starts a comment that carries a line of a side file. See `write.ts`. */
export const ATTACHED = '#@ ';
/** Lines or faces between two chances to pause. */
export const BATCH = 4096;
/** Cutting up a concave polygon can take time that grows with the square of this. */
const MAX_CORNERS = 50_000;
const MAX_LIBRARIES = 1000;

const OTHERS = new Map([
  ['p', 'a set of points'],
  ['curv', 'a free-form curve'],
  ['surf', 'a free-form surface'],
]);

/** A typed array that grows. */
class List<Values extends Float64Array | Float32Array | Int32Array> {
  length = 0;
  #values: Values;

  constructor(private readonly Type: new (length: number) => Values) {
    this.#values = new Type(1024);
  }

  get values(): Values {
    return this.#values.subarray(0, this.length) as Values;
  }

  push(value: number): void {
    if (this.length === this.#values.length) {
      const longer = new this.Type(Math.ceil(1.5 * this.length));
      longer.set(this.#values);
      this.#values = longer;
    }
    this.#values[this.length++] = value;
  }
}

/** Faces in a row that have their names and material in common. */
export interface Run {
  object: string;
  group: string;
  material?: string;
  /** Where its first face is in `faces`, and where its last one ends. */
  start: number;
  end: number;
  triangles: number;
}

/** Exporters write these after `usemtl` for faces that have no material. */
export const isMaterialName = (name: string): boolean => !['', '(null)', 'None'].includes(name);

export const fault = (line: number, problem: string) =>
  new ClothError('format', `Line ${line} of the OBJ file ${problem}.`);

export class ObjFile {
  readonly positions = new List(Float64Array);
  /** As they are written. It ends with the last vertex that has one, and −1 stands for none. */
  readonly colors = new List(Float32Array);
  readonly uvs = new List(Float32Array);
  readonly normals = new List(Float32Array);
  /** For each corner, its vertex, texture coordinates and normal, from 0. −1 stands for none. */
  readonly corners = new List(Int32Array);
  /** For each face, the number of its first corner, how many it has, and its line. */
  readonly faces = new List(Int32Array);
  /** The two ends of each loose edge. −1 stands for one that names no vertex. */
  readonly lines = new List(Int32Array);
  readonly runs: Run[] = [];
  /** What follows each `mtllib`. */
  readonly libraries = new Set<string>();
  /** The text from the first comment that carries a side file. */
  attached = '';
  /** What it has besides faces. */
  readonly others = new Set<string>();
  statements = 0;

  #triangles = 0;
  #run: Run = { object: '', group: '', start: 0, end: 0, triangles: 0 };

  /** Yields the share that is done. */
  *scan(text: string): Generator<number, this> {
    const fields = new Fields(text);
    for (let n = 1; fields.nextLine(); n++) {
      if (n % BATCH === 0) yield fields.end / text.length;
      if (fields.next()) this.#statement(fields);
      else if (!this.attached && text.startsWith(ATTACHED, fields.end)) {
        this.attached = text.slice(fields.end);
      }
    }
    return this;
  }

  #statement(fields: Fields): void {
    this.statements++;
    const keyword = fields.field.toLowerCase();
    switch (keyword) {
      case 'v':
        return this.#vertex(fields);
      case 'vt':
        return this.#attribute(fields, this.uvs, 2);
      case 'vn':
        return this.#attribute(fields, this.normals, 3);
      case 'f':
      case 'fo':
        return this.#face(fields);
      case 'l':
        return this.#line(fields);
      case 'o':
        return this.#change({ object: fields.rest(), group: '' });
      case 'g':
        return this.#change({ group: fields.rest() });
      case 'usemtl':
        return this.#change({ material: fields.rest() });
      case 'mtllib':
        return limit(this.libraries.add(fields.rest()).size, MAX_LIBRARIES, 'MTL files');
      default:
        if (OTHERS.has(keyword)) this.others.add(OTHERS.get(keyword)!);
    }
  }

  #change(change: Partial<Run>): void {
    const start = this.faces.length / 3;
    this.#run = { ...this.#run, ...change, start, end: start, triangles: 0 };
  }

  #vertex(fields: Fields): void {
    const { positions, colors } = this;
    limit(positions.length / 3 + 1, MAX_VERTICES, 'vertices');
    for (let k = 0; k < 3; k++) {
      const given = fields.next();
      const value = fields.number();
      if (!Number.isFinite(value)) {
        const problem = given
          ? `has the coordinate ${quote(fields.field)}, which is not a number`
          : 'has a vertex with fewer than three coordinates';
        throw fault(fields.line, problem);
      }
      positions.push(value);
    }
    if (!fields.next()) return;
    const color = [fields.number(), ...[1, 2].map(() => (fields.next(), fields.number()))];
    if (!color.every((value) => value >= 0)) return;
    while (colors.length < positions.length - 3) colors.push(-1);
    for (const value of color) colors.push(value);
  }

  /** These are no reason to refuse a file, so what is no number is kept as NaN. */
  #attribute(fields: Fields, list: List<Float32Array>, size: number): void {
    limit(list.length / size + 1, MAX_VERTICES, 'texture coordinates or normals');
    for (let k = 0; k < size; k++) list.push(fields.next() || k === 0 ? fields.number() : 0);
  }

  #line(fields: Fields): void {
    for (let last: number | undefined; fields.next();) {
      const end = placeOf(
        fields.whole(fields.start, fields.slashFrom(fields.start)),
        this.positions.length / 3,
      );
      if (last !== undefined) for (const i of [last, end]) this.lines.push(i);
      last = end;
    }
  }

  #face(fields: Fields): void {
    const { corners, faces } = this;
    const first = corners.length / 3;
    const vertices = this.positions.length / 3;
    let count = 0;
    while (fields.next()) {
      limit(++count, MAX_CORNERS, 'corners in one face');
      const slash = fields.slashFrom(fields.start);
      const index = fields.whole(fields.start, slash);
      if (!index) {
        throw fault(
          fields.line,
          `has the face corner ${quote(fields.field)}, which names no vertex`,
        );
      }
      if (index < -vertices || index > MAX_VERTICES) {
        throw fault(fields.line, `refers to vertex ${index}, but only ${vertices} come before it`);
      }
      const second = fields.slashFrom(slash + 1);
      corners.push(placeOf(index, vertices));
      corners.push(placeOf(fields.whole(slash + 1, second), this.uvs.length / 2));
      corners.push(placeOf(fields.whole(second + 1, fields.end), this.normals.length / 3));
    }
    if (count < 3) throw fault(fields.line, 'has a face with fewer than three corners');
    limit((this.#triangles += count - 2), MAX_TRIANGLES, 'triangles');
    faces.push(first);
    faces.push(count);
    faces.push(fields.line);
    const run = this.#run;
    if (run.end++ === run.start) this.runs.push(run);
    run.triangles += count - 2;
  }
}

/** An index counts from 1, or back from the `count` so far. */
function placeOf(index: number, count: number): number {
  const place = index < 0 ? count + index : index - 1;
  return place >= 0 && place < MAX_VERTICES ? place : -1;
}
