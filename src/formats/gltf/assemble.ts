/** Joins the parts that a choice takes into one mesh. */
import type { Material } from '../../mesh/material.ts';
import type { Group, Mesh } from '../../mesh/mesh.ts';
import { once } from '../once.ts';
import type { Choice } from '../reading.ts';
import type { AccessorOf } from './accessors.ts';
import { fault } from './container.ts';
import type { MaterialBinding } from './materials.ts';
import { hasLines, MODES, sizeOf, SizeCounter, type Part } from './plan.ts';
import { attributeOf, pose, valuesOf } from './pose.ts';

/** Where in a primitive's list of `count` vertices corner `n` is, of its triangles or of its lines. */
function placeOf(mode: number, n: number, count: number): number {
  const [t, k] = [Math.floor(n / 3), n % 3];
  if (mode === MODES.strip) return t + (t % 2 && k ? 3 - k : k);
  if (mode === MODES.fan) return k === 2 ? 0 : t + k + 1;
  return mode === MODES.loop || mode === MODES.lineStrip ? Math.ceil(n / 2) % count : n;
}

function cornersOf(part: Part, triangles: number, accessorOf: AccessorOf): Uint32Array {
  const { indices, mode = MODES.triangles } = part.primitive;
  const vertices = accessorOf(part.attributes.POSITION).getCount();
  const accessor = indices === undefined ? undefined : accessorOf(indices);
  const list = accessor && valuesOf(accessor, 1, accessor.getCount(), `indices of ${part.label}`);
  const count = list?.length ?? vertices;
  const lines =
    mode === MODES.lines
      ? count >> 1
      : hasLines(part.primitive)
        ? Math.max(count - Number(mode === MODES.lineStrip), 0)
        : 0;
  return new Uint32Array(3 * triangles + 2 * lines).map((_, corner) => {
    const place = placeOf(mode, corner, count);
    const i = list ? list[place] : place;
    if (i >= 0 && i < vertices) return i;
    throw fault(
      `has an index out of range: ${part.label} refers to vertex ${i}, but has ${vertices}`,
    );
  });
}

const isPaint = (name: string) => /^(COLOR)?_/.test(name);

const finite = (value: number) => (Number.isFinite(Math.fround(value)) ? value : 0);

export function assemble(
  parts: readonly Part[],
  accessorOf: AccessorOf,
  bindingOf: (part: Part) => MaterialBinding | undefined,
  { painted, grouped }: Choice,
): Mesh {
  // Draco may have given other counts than the JSON did.
  const countOf = (n: number) => accessorOf(n).getCount();
  const total = new SizeCounter();
  for (const part of parts) total.add(sizeOf(part, countOf));

  const uvName = (part: Part) => `TEXCOORD_${bindingOf(part)?.texCoord ?? 0}`;
  const layer = (size: number, nameOf: (part: Part) => string) =>
    parts.some((part) => nameOf(part) in part.attributes)
      ? new Float32Array(3 * size * total.triangles)
      : undefined;
  const positions = new Float64Array(3 * total.vertices);
  const indices = new Uint32Array(3 * total.triangles);
  const uvs = layer(2, uvName);
  const colors = layer(3, () => 'COLOR_0')?.fill(1);
  const normals = layer(3, () => 'NORMAL');
  const materials = new Uint32Array(total.triangles);
  const numbers = new Map<Material | undefined, number>([[undefined, 0]]);

  const paints: Record<string, Float32Array> = {};

  let [vertex, corner] = [0, 0];
  // Primitives often share their vertices, which are then read once.
  const verticesOf = once((part: Part) => {
    const { copies, vertices: count } = sizeOf(part, countOf);
    const start = vertex;
    vertex += copies * count;
    for (const name of painted ? Object.keys(part.attributes).filter(isPaint) : []) {
      const values = attributeOf(part, name, 1, accessorOf) ?? [];
      paints[name] ??= new Float32Array(total.vertices);
      for (let copy = 0; copy < copies; copy++) paints[name].set(values, start + copy * count);
    }
    return {
      start,
      count,
      ...pose(part, copies, accessorOf, positions.subarray(3 * start, 3 * vertex)),
      colors: attributeOf(part, 'COLOR_0', 3, accessorOf),
      uvs: once((name: string) => attributeOf(part, name, 2, accessorOf)),
    };
  });
  const [groups, lines]: [Group[], number[]] = [[], []];
  for (const part of parts) {
    const { copies, triangles } = sizeOf(part, countOf);
    groups.push({ names: part.names, triangles: copies * triangles });
    const material = bindingOf(part)?.material;
    if (!numbers.has(material)) numbers.set(material, numbers.size);
    materials.fill(numbers.get(material) ?? 0, corner / 3, corner / 3 + copies * triangles);

    const corners = cornersOf(part, triangles, accessorOf);
    const own = verticesOf(part.twin ?? part);
    const ownUvs = own.uvs(uvName(part));
    for (let copy = 0; copy < copies; copy++) {
      if (triangles === 0) for (const i of corners) lines.push(own.start + copy * own.count + i);
      for (let n = 0; n < 3 * triangles; n++, corner++) {
        // A mirror turns triangles inside out.
        const i = corners[own.mirrored[copy] && n % 3 ? n + 3 - 2 * (n % 3) : n];
        const placed = copy * own.count + i;
        indices[corner] = own.start + placed;
        if (uvs && ownUvs) {
          uvs[2 * corner] = finite(ownUvs[2 * i]);
          uvs[2 * corner + 1] = finite(1 - ownUvs[2 * i + 1]);
        }
        for (let k = 0; k < 3; k++) {
          if (colors && own.colors) colors[3 * corner + k] = finite(own.colors[3 * i + k]);
          if (normals && own.normals) normals[3 * corner + k] = own.normals[3 * placed + k];
        }
      }
    }
  }
  return {
    positions,
    indices,
    ...(grouped && { groups }),
    ...(lines.length > 0 && { lines: Uint32Array.from(lines) }),
    ...(uvs && { uvs }),
    ...(colors && { colors }),
    ...(normals && { normals }),
    ...(Object.keys(paints).length > 0 && { paints }),
    ...(numbers.size > 1 && { materials, palette: [...numbers.keys()] }),
  };
}
