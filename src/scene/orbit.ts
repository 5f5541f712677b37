/** Parsers for `camera-orbit` and `camera-target`. A term that is left out is `auto`. */
import type { Orbit, Target } from './viewing.ts';
import * as parse from './values.ts';

const terms =
  (...parsers: parse.Parser<unknown>[]) =>
  (text: string) => {
    const words = parse.wordsOf(text).filter(Boolean);
    const values = parsers.map((read, n) =>
      parse.either(parse.keyword('auto'), read)(words[n] ?? 'auto'),
    );
    return words.length > parsers.length || values.includes(undefined) ? undefined : values;
  };

const radius: parse.Parser<Orbit[2]> = (text) => {
  const isShare = text.endsWith('%');
  const value = (isShare ? parse.share : parse.length)(text) ?? 0;
  if (value <= 0) return undefined;
  return isShare ? { share: value } : { metres: value };
};

export const orbit = terms(parse.angle, parse.angle, radius) as parse.Parser<Orbit>;

export const target = terms(parse.length, parse.length, parse.length) as parse.Parser<Target>;
