import { boxAround, type Box, type Surface } from '../geometry/surface.ts';
import { distance, pointAt, type Vector } from '../geometry/vector.ts';
import type { Warn } from '../scene/errors.ts';
import type { Pin, Selector, Side } from '../scene/scene.ts';
import { edgesWithin, medianEdgeLength, type Cloth, type ClothPiece } from './cloth.ts';
import { paintAt } from './paint.ts';

type ByPlace = Exclude<Selector, { kind: 'paint' }>;

/** A side takes the vertices within this many edge lengths of the extreme. */
const SIDE_DEPTH = 0.25;
/** A box takes those within this many, so that rounding cannot drop a vertex on its face. */
const BOX_SLACK = 1e-4;

/** A piece's `count` vertices in its own coordinates. */
export function ownPositions(
  source: Pick<ClothPiece['source'], 'positions' | 'renumbered'>,
  count: number,
): Float64Array {
  const own = new Float64Array(3 * count);
  source.renumbered.forEach((i, n) => {
    if (i >= 0) own.set(pointAt(source.positions, n), 3 * i);
  });
  return own;
}

function depthOf([x, y]: Vector, { low, high }: Box, side: Side): number {
  return { left: x - low[0], right: high[0] - x, bottom: y - low[1], top: high[1] - y }[side];
}

/** The first vertex for which `measure` is least. */
function leastBy(own: Float64Array, measure: (point: Vector) => number): number {
  let [best, least] = [0, Infinity];
  for (let i = 0; i < own.length / 3; i++) {
    const value = measure(pointAt(own, i));
    if (value < least) [best, least] = [i, value];
  }
  return best;
}

export function cornerVertex(own: Float64Array, [first, second]: readonly [Side, Side]): number {
  const box = boxAround(own);
  return leastBy(own, (p) => Math.hypot(depthOf(p, box, first), depthOf(p, box, second)));
}

/** For vertices of a file that has been resampled: the nearest ones, or -1 for one that is unused. */
function nearestVertices(
  own: Float64Array,
  original: Surface,
  numbers: readonly number[],
): number[] {
  const used = new Set(original.indices);
  return numbers.map((n) => {
    const wanted = pointAt(original.positions, n);
    return used.has(n) ? leastBy(own, (point) => distance(point, wanted)) : -1;
  });
}

function select(cloth: Cloth, piece: ClothPiece, selector: ByPlace): number[] {
  const { original, renumbered } = piece.source;
  const own = ownPositions(piece.source, piece.vertices.end - piece.vertices.start);
  if (selector.kind === 'corner') return [cornerVertex(own, selector.sides)];
  if (selector.kind === 'vertices') {
    const { indices } = selector;
    return original
      ? nearestVertices(own, original, indices)
      : indices.map((n) => renumbered.at(n) ?? -1);
  }
  const all = Array.from({ length: own.length / 3 }, (_, i) => i);
  const edges = edgesWithin(cloth.topology, piece.vertices).map((i) => i - piece.vertices.start);
  const edge = medianEdgeLength(own, edges);
  if (selector.kind === 'side') {
    const box = boxAround(own);
    return all.filter((i) => depthOf(pointAt(own, i), box, selector.side) <= SIDE_DEPTH * edge);
  }
  const { from, to } = selector;
  const inside = (value: number, k: number) =>
    value >= Math.min(from[k], to[k]) - BOX_SLACK * edge &&
    value <= Math.max(from[k], to[k]) + BOX_SLACK * edge;
  const held = all.filter((i) => pointAt(own, i).every(inside));
  if (held.length > 0 || !original) return held;
  // A small or thin box can fall between the new vertices.
  const once = [...new Set(original.indices)].filter((n) =>
    pointAt(original.positions, n).every(inside),
  );
  return [...new Set(nearestVertices(own, original, once))];
}

/** The vertices that a paint marks, with their slacks. With no `slack` to share out, it marks those above a half. */
function selectPainted({ source, vertices }: ClothPiece, name: string, slack: number, warn: Warn) {
  const values = paintAt(source.file, name, ownPositions(source, vertices.end - vertices.start));
  if (!values) {
    const known = Object.keys(source.file?.paints ?? {}).join(', ') || 'none';
    const message = `A pin asks for the paint "${name}". Its piece's file has ${known}.`;
    return void warn({ code: 'attribute', message });
  }
  const picked = [...values.keys()].filter((i) => (slack > 0 ? values[i] > 0 : values[i] >= 0.5));
  return { picked, slacks: picked.map((i) => slack * (1 - values[i])) };
}

/** The cloth's vertices that any of the selectors picks from one piece, and the share of `slack` that each gets. */
export function selectVertices(
  cloth: Cloth,
  piece: number,
  { at, slack = 0 }: Pick<Pin, 'at' | 'slack'>,
  warn: Warn,
): { vertices: number[]; slacks: number[] } {
  const own = cloth.pieces[piece];
  const all = at.flatMap((selector) => {
    const { picked, slacks } =
      (selector.kind === 'paint'
        ? selectPainted(own, selector.name, slack, warn)
        : { picked: select(cloth, own, selector), slacks: undefined }) ?? {};
    if (!picked) return [];
    const found = picked.filter((i) => i >= 0);
    if (found.length === 0 || found.length < picked.length) {
      const fault = found.length ? 'names vertices that no triangle has' : 'matches no vertex';
      warn({ code: 'attribute', message: `The pin selector "${selector.text}" ${fault}.` });
    }
    return found.map((i, n) => [own.vertices.start + i, slacks?.[n] ?? slack]);
  });
  return { vertices: all.map(([i]) => i), slacks: all.map(([, share]) => share) };
}
