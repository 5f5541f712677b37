import type { Selector, Side } from './scene.ts';
import { between, integer, keyword, length, list, type Parser } from './values.ts';

const side = keyword<Side>('top', 'bottom', 'left', 'right');

function parseSelector(text: string): Selector | undefined {
  const single = side(text);
  if (single) return { text, kind: 'side', side: single };

  const corner = /^(top|bottom)-(left|right)$/.exec(text.toLowerCase());
  if (corner) return { text, kind: 'corner', sides: [corner[1] as Side, corner[2] as Side] };

  const [, name, inside = ''] = /^(box|vertices)\s*\((.*)\)$/s.exec(text.toLowerCase()) ?? [];
  if (name === 'vertices') {
    const indices = list(between(0, Infinity, integer))(inside);
    return indices && { text, kind: 'vertices', indices };
  }
  const box = list(length)(inside);
  if (box?.length !== 6) return undefined;
  return { text, kind: 'box', from: [box[0], box[1], box[2]], to: [box[3], box[4], box[5]] };
}

/** Selectors separated by commas. A comma inside parentheses belongs to its selector. */
export const selectors: Parser<Selector[]> = (text) => {
  const parsed = (text.match(/(?:\([^)]*\)|[^,])+/g) ?? [])
    .map((part) => part.trim())
    .filter(Boolean)
    .map(parseSelector);
  return parsed.every((selector) => selector !== undefined) ? parsed : undefined;
};
