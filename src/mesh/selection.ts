import type { Warn } from '../scene/errors.ts';
import type { Selector, Side } from '../scene/scene.ts';
import { edgesWithin, medianEdgeLength, type Cloth, type ClothPiece } from './cloth.ts';
import { boxAround } from './surface.ts';
import { pointAt } from './vector.ts';

/** A side takes the vertices within this many edge lengths of the extreme. */
const SIDE_DEPTH = 0.25;
/** A box takes those within this many, so that rounding cannot drop a vertex on its face. */
const BOX_SLACK = 1e-4;

/** The piece's vertices in its own coordinates. */
function ownPositions({ vertices, source }: ClothPiece): Float64Array {
  const own = new Float64Array(3 * (vertices.end - vertices.start));
  source.renumbered.forEach((i, n) => {
    if (i >= 0) own.set(pointAt(source.positions, n), 3 * i);
  });
  return own;
}

function select(cloth: Cloth, piece: ClothPiece, selector: Selector): number[] {
  if (selector.kind === 'vertices') {
    return selector.indices.map((n) => piece.source.renumbered.at(n) ?? -1);
  }
  const own = ownPositions(piece);
  const all = Array.from({ length: own.length / 3 }, (_, i) => i);
  const edges = edgesWithin(cloth.topology, piece.vertices).map((i) => i - piece.vertices.start);
  const edge = medianEdgeLength(own, edges);
  const { low, high } = boxAround(own);
  const depth = (i: number, side: Side): number => {
    const [x, y] = pointAt(own, i);
    return { left: x - low[0], right: high[0] - x, bottom: y - low[1], top: high[1] - y }[side];
  };
  switch (selector.kind) {
    case 'side':
      return all.filter((i) => depth(i, selector.side) <= SIDE_DEPTH * edge);
    case 'corner': {
      const away = (i: number) => Math.hypot(...selector.sides.map((side) => depth(i, side)));
      return [all.reduce((best, i) => (away(i) < away(best) ? i : best))];
    }
    case 'box': {
      const { from, to } = selector;
      const inside = (value: number, k: number) =>
        value >= Math.min(from[k], to[k]) - BOX_SLACK * edge &&
        value <= Math.max(from[k], to[k]) + BOX_SLACK * edge;
      return all.filter((i) => pointAt(own, i).every(inside));
    }
  }
}

/** The cloth's vertices that any of the selectors picks from one piece. */
export function selectVertices(
  cloth: Cloth,
  piece: number,
  selectors: readonly Selector[],
  warn: Warn,
): number[] {
  const { start } = cloth.pieces[piece].vertices;
  return selectors.flatMap((selector) => {
    const picked = select(cloth, cloth.pieces[piece], selector);
    const found = picked.filter((i) => i >= 0);
    if (found.length === 0 || found.length < picked.length) {
      const fault = found.length ? 'names vertices that no triangle has' : 'matches no vertex';
      warn({ code: 'attribute', message: `The pin selector "${selector.text}" ${fault}.` });
    }
    return found.map((i) => start + i);
  });
}
