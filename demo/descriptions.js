/** Writes a scene that is described for the engine, at each time, as markup that moves by itself. */
import { sample } from './shapes.js';

const TAGS = { pins: 'cloth-pin', pieces: 'cloth-piece', colliders: 'cloth-collider' };
/** A list has the fewest values that stay within this share of the motion's range, up to the most. */
const [TOLERANCE, MOST_VALUES] = [0.01, 40];

const textOf = (value) =>
  [value]
    .flat()
    .map((x) => (typeof x === 'number' ? +x.toFixed(4) : x))
    .join(' ');

/** The values of a list that follows `valueAt`, which takes a share of the way. */
function listOf(valueAt) {
  const wanted = sample(200, valueAt);
  const gap = (a, b) => Math.hypot(...a.map((x, k) => x - b[k]));
  const range = Math.max(...wanted.map((value) => gap(value, wanted[0])));
  const follows = (values) =>
    wanted.every((value, n) => {
      const along = (n / 200) * (values.length - 1);
      const [from, to] = [values[Math.floor(along)], values[Math.ceil(along)]];
      return (
        gap(
          value,
          from.map((x, k) => x + (along % 1) * (to[k] - x)),
        ) <=
        TOLERANCE * range
      );
    });
  let values = sample(1, valueAt);
  while (values.length < MOST_VALUES && !follows(values)) values = sample(values.length, valueAt);
  return values;
}

/** Only for the gallery's own descriptions, whose values need no escaping. */
export function markupFor(describe, seconds, tag = 'cloth-sim') {
  const ticks = Math.round(100 * seconds);
  const [first, ...later] = sample(ticks, (share) => describe(share * seconds));
  const keys = Object.keys(first).filter((key) => !(key in TAGS));
  const moving = keys.filter((key) =>
    later.some((each) => textOf(each[key]) !== textOf(first[key])),
  );
  const stateOf = (each) => moving.map((key) => textOf(each[key])).join();
  const duration =
    (later.findLastIndex((each) => stateOf(each) !== stateOf(later.at(-1))) + 2) / 100;
  const attributes = keys.map((key) => {
    const values = moving.includes(key)
      ? listOf((share) => describe(share * duration)[key])
      : [first[key]];
    return ` ${key.replace(/[A-Z]/g, '-$&').toLowerCase()}="${values.map(textOf).join('; ')}"`;
  });
  if (moving.length > 0) attributes.push(` duration="${duration}"`);
  const children = Object.entries(TAGS).flatMap(([key, child]) =>
    (first[key] ?? []).map((_, n) => markupFor((time) => describe(time)[key][n], seconds, child)),
  );
  return `<${tag}${attributes.join('')}>${children.join('')}</${tag}>`;
}
