/** Parsers for attribute values. Each returns `undefined` for text that it does not accept. */
import type { Vector } from '../geometry/vector.ts';
import { METRES_PER_UNIT } from './scene.ts';

export type Parser<T> = (text: string) => T | undefined;

const DIGITS = '(?:\\d+\\.?\\d*|\\.\\d+)(?:e[+-]?\\d+)?';
/** A number or a fraction, and what follows it. */
const QUANTITY = new RegExp(`^([+-]?${DIGITS})(?:\\s*/\\s*(${DIGITS}))?\\s*([a-z°]*)$`, 'i');
/** Before exactly three digits, a comma may also mark thousands. */
const DECIMAL_COMMA = /^([+-]?0),(?=\d)|^([+-]?\d+),(?=(?!\d{3}(?!\d))\d)/;
const UNIT = '(?:[dcm]?m|in|deg|rad|°|%)';
/** Anything larger would not survive arithmetic in f32. */
const LARGEST = 1e9;

/** `units` has the worth of each that may follow the number. */
const quantity =
  (units: Readonly<Record<string, number>> = {}): Parser<number> =>
  (text) => {
    const written = text.trim().replace(DECIMAL_COMMA, '$1$2.');
    const [, digits, divisor = 1, unit = ''] = QUANTITY.exec(written) ?? [];
    const value = (Number(digits) / Number(divisor)) * (unit ? units[unit.toLowerCase()] : 1);
    return Math.abs(value) <= LARGEST ? value : undefined;
  };

export const number = quantity();

/** In metres. */
export const length = quantity(METRES_PER_UNIT);

/** In seconds. */
export const time = quantity({ s: 1, ms: 0.001 });

/** In degrees. */
export const angle = quantity({ deg: 1, '°': 1, rad: 180 / Math.PI });

export const where =
  <T>(parse: Parser<T>, accept: (value: T) => boolean): Parser<T> =>
  (text) => {
    const value = parse(text);
    return value !== undefined && accept(value) ? value : undefined;
  };

export const between = (least: number, most: number, parse = number): Parser<number> =>
  where(parse, (value) => value >= least && value <= most);

export const integer = where(number, Number.isInteger);

export const keyword =
  <Word extends string>(...words: Word[]): Parser<Word> =>
  (text) =>
    words.find((word) => word === text.trim().toLowerCase());

export const either =
  <A, B>(first: Parser<A>, second: Parser<B>): Parser<A | B> =>
  (text) =>
    first(text) ?? second(text);

const SPACED_UNIT = new RegExp(`(?<=[\\d.])\\s+(?=${UNIT}(?![a-wyz]))`, 'gi');
const TIMES = /(?<=[\d.mn])\s*[x×]\s*(?=[\d.])/gi;
const LAST_UNIT = new RegExp(`^[^a-z°%]*?[\\d.]\\s*(${UNIT})$`, 'i');

/** Whether a unit stands apart at the end of a list, where it may or may not be meant for the numbers before the last. */
const hasLooseUnit = (text: string) =>
  LAST_UNIT.test(text) &&
  /[1-9][\d.]*[\s,]+[+-]?[\d.\s,+-]*\s[a-z°%]+$/i.test(text) &&
  !/\sm$|deg$|°$/i.test(text);

/** The values of a list. In `150 x 100 cm`, the unit is that of all. */
export function wordsOf(text: string): string[] {
  const sides = text.trim().split(TIMES);
  const unit = sides.length > 1 && LAST_UNIT.exec(sides.join(' '))?.[1];
  const spaced = sides
    .map((side, n) => (unit && n < sides.length - 1 ? side + unit : side))
    .join(' ');
  return spaced
    .replace(SPACED_UNIT, '')
    .replace(/\s*\/\s*/g, '/')
    .split(/\s*,\s*|\s+/);
}

/** Values separated by spaces, commas or an `x`. */
export const list =
  <T>(parse: Parser<T>): Parser<T[]> =>
  (text) => {
    const values = wordsOf(text).map(parse);
    const isRead = values.every((value) => value !== undefined);
    return isRead && !hasLooseUnit(text.trim()) ? values : undefined;
  };

/** Why text with numbers in it may have been meant otherwise than it reads. `isRead` says that it has a value all the same. */
export function doubtAbout(text: string, isRead: boolean): string | undefined {
  const isMixed = /[\d.a-z°]\s+[\d.+-]/i.test(text);
  if (/\d,\d/.test(text) && (isMixed || !isRead)) {
    return 'A comma can separate two values, so write a decimal with a point, as in 0.5, and thousands with no mark.';
  }
  if (isRead || !hasLooseUnit(text.trim())) return undefined;
  return 'Its unit may be meant for the last number or for all, so give each its own.';
}

/** Exactly `count` values. If `repeat` is set, one value stands for all. */
function tuple(count: number, parse: Parser<number>, repeat: boolean): Parser<readonly number[]> {
  return (text) => {
    const values = list(parse)(text);
    if (repeat && values?.length === 1) return Array<number>(count).fill(values[0]);
    return values?.length === count ? values : undefined;
  };
}

export const vector = (parse: Parser<number>, repeat = false) =>
  tuple(3, parse, repeat) as Parser<Vector>;

/** One value, or several between semicolons, as SVG's `values` has them. A last semicolon is allowed. */
export const values =
  <T>(parse: Parser<T>): Parser<T[]> =>
  (text) => {
    const all = text.replace(/;\s*$/, '').split(';').map(parse);
    return all.every((value) => value !== undefined) ? all : undefined;
  };

/** Three extents. One stands for all, and two for a width and a height, as of an upright capsule. */
export const extents = (parse: Parser<number>): Parser<Vector> =>
  either(vector(parse, true), (text) => {
    const sides = pair(parse)(text);
    return sides && [sides[0], sides[1], sides[0]];
  });

/** A share, written as `10%` or as `0.1`. */
export const share: Parser<number> = (text) => {
  const value = number(text.replace(/%\s*$/, ''));
  return value !== undefined && text.includes('%') ? value / 100 : value;
};

/** Names separated by commas. */
export const names: Parser<string[]> = (text) =>
  text
    .split(',')
    .map((name) => name.trim())
    .filter(Boolean);

export const pair = (parse: Parser<number>) =>
  tuple(2, parse, true) as Parser<readonly [number, number]>;

/** One channel of an sRGB colour, from 0 to 255, as linear light. */
export function byteToLinear(byte: number): number {
  const value = byte / 255;
  return value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
}
