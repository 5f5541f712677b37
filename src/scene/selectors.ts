import type { Selector, Side } from './scene.ts';
import { between, doubtAbout, integer, keyword, length, list, type Parser } from './values.ts';

const side = keyword<Side>('top', 'bottom', 'left', 'right');

function parseSelector(text: string): Selector | undefined {
  const single = side(text);
  if (single) return { text, kind: 'side', side: single };

  const corner = /^(top|bottom)-(left|right)$/.exec(text.toLowerCase());
  if (corner) return { text, kind: 'corner', sides: [corner[1] as Side, corner[2] as Side] };

  const paint = /^paint\s*\(\s*(["']?)(.+?)\1\s*\)$/is.exec(text);
  if (paint) return { text, kind: 'paint', name: paint[2] };

  const [, name, inside = ''] = /^(box|vertices)\s*\((.*)\)$/s.exec(text.toLowerCase()) ?? [];
  if (name === 'vertices') {
    const indices = list(between(0, Infinity, integer))(inside);
    return indices && { text, kind: 'vertices', indices };
  }
  const box = list(length)(inside);
  if (box?.length !== 6) return undefined;
  return { text, kind: 'box', from: [box[0], box[1], box[2]], to: [box[3], box[4], box[5]] };
}

/** Two sides that might be meant as their corner. */
const LOOSE_CORNER =
  /(?<![\w-])(?:(?:top|bottom)\s+(?:left|right)|(?:left|right)\s+(?:top|bottom))(?![\w-])/i;

/** Selectors separated by commas or spaces. What is inside parentheses belongs to its selector. */
export const selectors: Parser<Selector[]> = (text) => {
  const parsed = (text.match(/\w+\s*\([^)]*\)|[^\s,]+/g) ?? []).map(parseSelector);
  const isRead = parsed.every((selector) => selector !== undefined);
  return isRead && !LOOSE_CORNER.test(text) ? parsed : undefined;
};

export const doubtAboutSelectors = (text: string, isRead: boolean): string | undefined =>
  LOOSE_CORNER.test(text)
    ? 'Two sides could mean their corner, so write either "top-left" or "top, left".'
    : doubtAbout(/box\s*\(([^)]*)/i.exec(text)?.[1] ?? '', isRead);
