/** Parsers for attribute values. Each returns `undefined` for text that it does not accept. */
import type { Vector } from '../geometry/vector.ts';
import { METRES_PER_UNIT, type Unit } from './scene.ts';

export type Parser<T> = (text: string) => T | undefined;

const DECIMAL = /^([+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)(m|dm|cm|mm|in)?$/i;
/** Anything larger would not survive arithmetic in f32. */
const LARGEST = 1e9;

function quantity(text: string, takesUnit: boolean): number | undefined {
  const [, digits, unit] = DECIMAL.exec(text.trim()) ?? [];
  if (!digits || (unit && !takesUnit)) return undefined;
  const value = Number(digits) * (unit ? METRES_PER_UNIT[unit.toLowerCase() as Unit] : 1);
  return Math.abs(value) <= LARGEST ? value : undefined;
}

export const number: Parser<number> = (text) => quantity(text, false);

/** In metres. */
export const length: Parser<number> = (text) => quantity(text, true);

/** In degrees, which may be spelt out as in `<model-viewer>`. */
export const angle: Parser<number> = (text) => number(text.replace(/deg$/i, ''));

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

/** Values separated by spaces or commas. */
export const list =
  <T>(parse: Parser<T>): Parser<T[]> =>
  (text) => {
    const values = text
      .trim()
      .split(/\s*,\s*|\s+/)
      .map(parse);
    return values.every((value) => value !== undefined) ? values : undefined;
  };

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
