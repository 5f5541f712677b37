/** Wavefront OBJ. The work yields the share that is done, so that its caller can pause it. */
import { atOnce } from '../geometry/work.ts';
import type { Group, Mesh } from '../mesh/mesh.ts';
import { ClothError } from '../scene/errors.ts';
import { formatOf } from './identify.ts';
import { BATCH, fault, ObjFile, type Run } from './obj/scan.ts';
import { fromSrgb } from './obj/srgb.ts';
import { materialNamed, noSuchMaterials, noSuchNames, type Choice } from './reading.ts';
import { decodeText } from './text.ts';
import { triangulate } from './triangulate.ts';

export interface ObjMesh {
  /** It has every vertex of the file, and no palette. */
  mesh: Mesh;
  /** What `usemtl` calls each material number. 0 stands for faces before any. */
  materialNames: string[];
}

/** A face with more may take a while to cut up. */
const MANY_CORNERS = 32;

export function* scanObj(bytes: Uint8Array): Generator<number, ObjFile> {
  const text = decodeText(bytes);
  const file = yield* new ObjFile().scan(text);
  if (file.faces.length > 0) return file;
  if (file.positions.length > 0) {
    throw new ClothError('empty', 'The OBJ file has vertices but no faces.');
  }
  if (file.statements === 0) throw new ClothError('empty', 'The file is empty.');
  if (/"asset"\s*:/.test(text)) {
    const message = 'This looks like glTF with other text before its JSON. Remove that text.';
    throw new ClothError('format', message);
  }
  throw new ClothError('format', 'This is not an OBJ or glTF file: it has no vertices or faces.');
}

const wordsOf = (name: string) => name.replace(/#.*/, '').trim().split(/\s+/);
const isCalled = (written: string, name: string) =>
  written === name || wordsOf(written).join(' ') === name;

const namesOf = ({ object, group, material = '' }: Run) => [
  ...[object, group, material].map((name) => wordsOf(name).join(' ')),
  ...wordsOf(group),
  `material(${material})`,
];

/** A name may have spaces in it, and `g` may also list several. A word of an object's is a last resort. */
function runsNamed(runs: Run[], name: string): Run[] {
  const exact = runs.filter(
    ({ object, group }) =>
      isCalled(object, name) || isCalled(group, name) || wordsOf(group).includes(name),
  );
  const material = materialNamed(name);
  if (exact.length === 0 && material !== undefined) {
    const found = runs.filter((run) => isCalled(run.material ?? '', material));
    if (found.length > 0) return found;
    throw noSuchMaterials(
      'OBJ',
      [material],
      runs.map((run) => run.material ?? ''),
    );
  }
  return exact.length > 0 ? exact : runs.filter(({ object }) => wordsOf(object).includes(name));
}

function runsUnder({ runs }: ObjFile, names: readonly string[]): Run[] {
  if (names.length === 0) return runs;
  const found = names.map((name) => runsNamed(runs, name));
  const missing = names.filter((_, n) => found[n].length === 0);
  if (missing.length === 0) return [...new Set(found.flat())].sort((a, b) => a.start - b.start);
  const known = runs.flatMap(({ object, group }) => [object, group]);
  throw noSuchNames('OBJ', missing, known);
}

/** Linear, and white where there is none. Some programs write them from 0 to 255. */
function colorsOf({ colors, positions }: ObjFile): Float32Array {
  const written = colors.values;
  const full = written.some((value) => value > 2) ? 255 : 1;
  const linear = new Float32Array(written.length && positions.length).fill(1);
  written.forEach((value, n) => {
    if (value >= 0) linear[n] = fromSrgb(Math.min(value / full, 1));
  });
  return linear;
}

export function* takeMesh(
  file: ObjFile,
  { names, bare, painted, lined, grouped }: Choice,
): Generator<number, ObjMesh> {
  const runs = runsUnder(file, names);
  const most = runs.reduce((sum, { triangles }) => sum + triangles, 0);
  const [positions, corners, faces] = [
    file.positions.values,
    file.corners.values,
    file.faces.values,
  ];
  const indices = new Uint32Array(3 * most);
  const materials = new Uint32Array(most);
  const numbers = new Map<string | undefined, number>([[undefined, 0]]);
  // Each is looked up by one of a corner's three indices.
  const layers = [
    { name: 'colors', values: colorsOf(file), size: 3, by: 0 },
    { name: 'uvs', values: file.uvs.values, size: 2, by: 1 },
    { name: 'normals', values: file.normals.values, size: 3, by: 2 },
  ]
    .filter(({ values }) => !bare && values.length > 0)
    .map((layer) => ({ ...layer, taken: new Float32Array(3 * layer.size * most) }));

  let filled = 0;
  const groups: Group[] = [];
  for (const run of runs) {
    const before = filled;
    const material = numbers.get(run.material) ?? numbers.size;
    numbers.set(run.material, material);
    for (let f = run.start; f < run.end; f++) {
      if (f % BATCH === 0 || faces[3 * f + 1] > MANY_CORNERS) yield filled / indices.length;
      const first = 3 * faces[3 * f];
      const polygon: number[] = [];
      for (let k = 0; k < faces[3 * f + 1]; k++) {
        const i = (polygon[k] = corners[first + 3 * k]);
        if (3 * i < positions.length) continue;
        const problem = `refers to vertex ${i + 1}, but the file has ${positions.length / 3}`;
        throw fault(faces[3 * f + 2], problem);
      }
      const places = triangulate(polygon, positions);
      for (const { values, size, by, taken } of layers) {
        let at = size * filled;
        let sum = 0;
        for (const place of places) {
          const from = size * corners[first + 3 * place + by];
          for (let k = 0; k < size; k++) sum += taken[at++] = from < 0 ? NaN : values[from + k];
        }
        // A face that lacks some gets none.
        if (!Number.isFinite(sum)) taken.fill(0, size * filled, at);
      }
      for (const place of places) {
        if (filled % 3 === 0) materials[filled / 3] = material;
        indices[filled++] = polygon[place];
      }
    }
    if (grouped) groups.push({ names: namesOf(run), triangles: (filled - before) / 3 });
  }
  const mesh: Mesh = {
    ...(grouped && { groups }),
    ...(lined && { lines: Uint32Array.from(file.lines.values) }),
    positions,
    indices: indices.subarray(0, filled),
    ...Object.fromEntries(
      layers.map(({ name, size, taken }) => [name, taken.subarray(0, size * filled)]),
    ),
    ...(!bare && numbers.size > 1 && { materials: materials.subarray(0, filled / 3) }),
  };
  if (painted && mesh.colors) {
    const colors = colorsOf(file);
    mesh.paints = {
      color: Float32Array.from({ length: colors.length / 3 }, (_, i) => colors[3 * i]),
    };
  }
  return { mesh, materialNames: [...numbers.keys()].map((name) => name ?? '') };
}

/** An OBJ file's mesh at once, in the file's own units and without its MTL files. */
export function parseObj(bytes: Uint8Array, names: readonly string[] = []): Mesh {
  if (formatOf(bytes) !== 'obj') throw new ClothError('format', 'This is glTF, not an OBJ file.');
  return atOnce(takeMesh(atOnce(scanObj(bytes)), { names })).mesh;
}
