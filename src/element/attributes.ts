/** The attributes of `<cloth-sim>`: how each is read, and how they add up to a scene. */
import { DEFAULT_SETTINGS, IDENTITY, METRES_PER_UNIT, MOST_ITERATIONS } from '../scene/scene.ts';
import type { Piece, Settings, Unit } from '../scene/scene.ts';
import { selectors } from './selectors.ts';
import * as parse from './values.ts';

interface Attribute<T> {
  read: parse.Parser<T>;
  /** Completes "It must be …". */
  expected: string;
  /** The default, as attribute text. */
  fallback: string;
  /** Whether the property gives a number, and not the text. */
  numeric: boolean;
}

const attribute = <T>(
  fallback: string | number | readonly number[],
  read: parse.Parser<T>,
  expected: string,
  numeric = false,
): Attribute<T> => ({ read, expected, fallback: toText(fallback) ?? '', numeric });

const numeric = (fallback: number, least: number, most: number, read = parse.number) =>
  attribute(
    fallback,
    parse.between(least, most, read),
    `a ${read === parse.integer ? 'whole ' : ''}number from ${least} to ${most}`,
    true,
  );

/** What a property setter was given, as attribute text. `null` stands for a missing attribute. */
export function toText(value: unknown): string | null {
  if (value === null || value === undefined) return null;
  const isList = Array.isArray(value) || ArrayBuffer.isView(value);
  // eslint-disable-next-line @typescript-eslint/no-base-to-string -- a bad value becomes a warning
  return isList ? Array.from(value as ArrayLike<unknown>).join(' ') : String(value);
}

const positiveLength = parse.where(parse.length, (value) => value > 0);
const factor = parse.where(parse.number, (value) => value !== 0);
const units = Object.keys(METRES_PER_UNIT) as Unit[];
const defaults = DEFAULT_SETTINGS;

export const ATTRIBUTES = {
  src: attribute('', (text) => text.trim(), 'an address'),
  shape: attribute('', parse.keyword('sheet', ''), '"sheet"'),
  size: attribute([1, 1], parse.pair(positiveLength), 'a width and a height above zero'),
  units: attribute('auto', parse.keyword('auto', ...units), `auto, ${units.join(', ')}`),
  position: attribute(IDENTITY.position, parse.vector(parse.length), 'three lengths'),
  rotation: attribute(IDENTITY.rotation, parse.vector(parse.angle), 'three angles in degrees'),
  scale: attribute(1, parse.vector(factor, true), 'one number or three, none of them zero'),
  edgeLength: attribute(
    'auto',
    parse.either(parse.keyword('auto', 'source'), positiveLength),
    'auto, source, or a length above zero',
  ),
  pin: attribute('', selectors, 'selectors such as top, top-left, box(…) or vertices(…)'),
  floor: attribute(
    defaults.floor,
    parse.either(parse.keyword('auto', 'none'), parse.length),
    'auto, none, or a height',
  ),
  gravity: attribute(defaults.gravity, parse.vector(parse.number), 'three numbers in m/s²'),
  airDensity: numeric(defaults.airDensity, 0, 10_000),
  timestep: numeric(defaults.timestep, 0.00001, 1),
  collisionSteps: attribute(
    defaults.collisionSteps,
    parse.either(parse.keyword('auto'), parse.between(1, MOST_ITERATIONS, parse.integer)),
    `auto, or a whole number from 1 to ${MOST_ITERATIONS}`,
    true,
  ),
  softIterations: numeric(defaults.softIterations, 0, MOST_ITERATIONS, parse.integer),
  hardIterations: numeric(defaults.hardIterations, 0, MOST_ITERATIONS, parse.integer),
  coupling: numeric(defaults.coupling, 0, 1),
};

export type Name = keyof typeof ATTRIBUTES;
export const NAMES = Object.keys(ATTRIBUTES) as Name[];
type Value<N extends Name> = NonNullable<ReturnType<(typeof ATTRIBUTES)[N]['read']>>;

export const attributeName = (name: string): string =>
  name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

/** The current text of every attribute. */
export class Attributes {
  readonly #texts = new Map<Name, string>();

  /** Returns a complaint if the text is bad, in which case the default applies. */
  set(name: Name, text: string | null): string | undefined {
    const { read, expected } = ATTRIBUTES[name];
    this.#texts.delete(name);
    if (text === null) return undefined;
    if (read(text) === undefined) {
      return `${attributeName(name)}="${text}" is ignored. It must be ${expected}.`;
    }
    this.#texts.set(name, text);
    return undefined;
  }

  /** What the property's getter gives. */
  property(name: Name): string | number {
    return ATTRIBUTES[name].numeric ? (this.#value(name) as string | number) : this.#text(name);
  }

  /** A `src` wins over a `shape`. It is resolved here, because the worker has no base address. */
  piece(baseUrl: string): Piece | undefined {
    const [src, edge] = [this.#value('src'), this.#value('edgeLength')];
    const transform = {
      scale: this.#value('scale'),
      rotation: this.#value('rotation'),
      position: this.#value('position'),
    };
    if (src) {
      const url = URL.canParse(src, baseUrl) ? new URL(src, baseUrl).href : src;
      return { source: { kind: 'file', url, units: this.#value('units') }, transform };
    }
    if (!this.#value('shape')) return undefined;
    const edgeLength = edge === 'source' ? 'auto' : edge;
    return { source: { kind: 'sheet', size: this.#value('size'), edgeLength }, transform };
  }

  settings(): Settings {
    return {
      fabric: defaults.fabric,
      pins: this.#value('pin'),
      gravity: this.#value('gravity'),
      airDensity: this.#value('airDensity'),
      floor: this.#value('floor'),
      timestep: this.#value('timestep'),
      collisionSteps: this.#value('collisionSteps'),
      softIterations: this.#value('softIterations'),
      hardIterations: this.#value('hardIterations'),
      coupling: this.#value('coupling'),
    };
  }

  /** Whether an edge length is asked of a file, which keeps its own triangles. */
  get asksToResample(): boolean {
    return this.#value('src') !== '' && typeof this.#value('edgeLength') === 'number';
  }

  #text(name: Name): string {
    return this.#texts.get(name) ?? ATTRIBUTES[name].fallback;
  }

  #value<N extends Name>(name: N): Value<N> {
    return ATTRIBUTES[name].read(this.#text(name)) as Value<N>;
  }
}
