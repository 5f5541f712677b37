/** Joins the colliders that have a rig into the skin of `shaders/state/skin.wgsl`. */
import { RigVertexLayout, SKIN_BRANCHES, TermLayout } from '../generated/shaders.ts';
import { spatialOrder } from '../geometry/order.ts';
import { triangleCentres } from '../geometry/surface.ts';
import { pointAt } from '../geometry/vector.ts';
import { StructArray, type StructValues } from '../gpu/struct.ts';
import type { ColliderShape } from '../mesh/collider-shape.ts';
import { entriesOf, type Rig } from '../mesh/rig.ts';

/** The words of a joint in `posture`. */
export const JOINT_ROWS = 3;

/** One collider's part of the skin. */
export interface SkinPart {
  rig: Rig;
  /** The skin's vertex for each of the collider's, and one of the collider's for each from `first` on. */
  vertexOf: Uint32Array;
  first: number;
  sources: number[];
  /** Where its joints start in `posture`. The weights that are at `morphs` in a `Posture` follow them. */
  row: number;
  morphs: number[];
}

export interface Skin {
  parts: ReadonlyMap<number, SkinPart>;
  vertexCount: number;
  /** Three corners and a collider for each, in the order of the leaves. */
  elements: Uint32Array<ArrayBuffer>;
  firstLeaf: number;
  rigVertices: ArrayBuffer;
  terms: ArrayBuffer;
  rows: number;
}

type Term = Required<StructValues<typeof TermLayout>>;

/** Vertices that always go together become one, so that a dent opens no seam. */
function weld(rig: Rig, first: number, row: number) {
  const { points, influences, morphs: offsets, joints } = rig;
  const morphs = [...new Set(offsets.numbers)];
  const numbers = new Map<string, number>();
  const vertices: { source: number; morphs: Term[]; joints: Term[] }[] = [];
  const vertexOf = new Uint32Array(points.length / 3).map((_, i) => {
    const own = {
      morphs: entriesOf(offsets, i).map((n) => ({
        value: pointAt(offsets.values, n),
        place: row + JOINT_ROWS * joints.length + morphs.indexOf(offsets.numbers[n]),
      })),
      joints: entriesOf(influences, i).map((n) => ({
        value: [influences.values[n]],
        place: row + JOINT_ROWS * influences.numbers[n],
      })),
    };
    const key = JSON.stringify([pointAt(points, i), own]);
    if (!numbers.has(key)) numbers.set(key, vertices.push({ source: i, ...own }) - 1);
    return first + numbers.get(key)!;
  });
  const sources = vertices.map(({ source }) => source);
  return { part: { rig, vertexOf, first, sources, row, morphs }, vertices };
}

export function packSkin(shapes: readonly ColliderShape[]): Skin {
  const parts = new Map<number, SkinPart>();
  const vertices: StructValues<typeof RigVertexLayout>[] = [];
  const [terms, elements, centres]: [Term[], number[][], number[]] = [[], [], []];
  let rows = 0;
  shapes.forEach(({ rig, surface }, c) => {
    if (!rig) return;
    const { part, vertices: welded } = weld(rig, vertices.length, rows);
    parts.set(c, part);
    rows += JOINT_ROWS * rig.joints.length + part.morphs.length;
    for (const { source, morphs, joints } of welded) {
      const runs = {
        morphs: terms.length,
        joints: terms.push(...morphs),
        stop: terms.push(...joints),
      };
      vertices.push({ point: pointAt(rig.points, source), ...runs });
    }
    for (let t = 0; t < surface.indices.length / 3; t++) {
      elements.push([...pointAt(surface.indices, t).map((i) => part.vertexOf[i]), c]);
    }
    for (const x of triangleCentres(surface)) centres.push(x);
  });
  const order = spatialOrder(
    centres,
    Uint32Array.from(elements, (element) => element[3]),
  );
  let firstLeaf = 1;
  while (SKIN_BRANCHES * ((SKIN_BRANCHES - 1) * firstLeaf + 1) < elements.length) {
    firstLeaf = SKIN_BRANCHES * firstLeaf + 1;
  }
  const [rigVertices, packedTerms] = [
    new StructArray(RigVertexLayout, vertices.length),
    new StructArray(TermLayout, terms.length),
  ];
  vertices.forEach((vertex, v) => rigVertices.set(v, vertex));
  terms.forEach((term, n) => packedTerms.set(n, term));
  return {
    ...{ parts, vertexCount: vertices.length, firstLeaf, rows },
    elements: Uint32Array.from([...order].flatMap((e) => elements[e])),
    rigVertices: rigVertices.bytes,
    terms: packedTerms.bytes,
  };
}
