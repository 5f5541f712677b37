import type { Warn } from '../scene/errors.ts';
import type { Selector, Side } from '../scene/scene.ts';
import { medianEdgeLength, type Cloth } from './cloth.ts';
import { boxAround } from './surface.ts';
import { pointAt } from './vector.ts';

/** A side takes the vertices within this many edge lengths of the extreme. */
const SIDE_DEPTH = 0.25;
/** A box takes those within this many, so that rounding cannot drop a vertex on its face. */
const BOX_SLACK = 1e-4;

/** The cloth's vertices in the piece's own coordinates. */
function ownPositions({ positions, source }: Cloth): Float64Array {
  const own = new Float64Array(positions.length);
  source.renumbered.forEach((i, n) => {
    if (i >= 0) own.set(pointAt(source.positions, n), 3 * i);
  });
  return own;
}

function select(cloth: Cloth, selector: Selector): number[] {
  if (selector.kind === 'vertices') {
    return selector.indices.map((n) => cloth.source.renumbered.at(n) ?? -1);
  }
  const own = ownPositions(cloth);
  const all = Array.from({ length: own.length / 3 }, (_, i) => i);
  const edge = medianEdgeLength(own, cloth.topology.edges);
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

/** 1 for each vertex that a selector picks. */
export function selectPins(cloth: Cloth, selectors: readonly Selector[], warn: Warn): Uint8Array {
  const pinned = new Uint8Array(cloth.positions.length / 3);
  for (const selector of selectors) {
    const picked = select(cloth, selector);
    const found = picked.filter((i) => i >= 0);
    if (found.length === 0 || found.length < picked.length) {
      const fault = found.length ? 'names vertices that no triangle has' : 'matches no vertex';
      warn({ code: 'attribute', message: `The pin selector "${selector.text}" ${fault}.` });
    }
    for (const i of found) pinned[i] = 1;
  }
  return pinned;
}
