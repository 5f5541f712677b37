/** How attributes are declared, and the values that one element has for them. */
import { same } from './scene.ts';
import type { Parser } from './values.ts';

export interface Attribute<T> {
  read: Parser<T>;
  /** Completes "It must be …". */
  expected: string;
  /** Says why text is ambiguous, if it is. `isRead` is whether it has a value all the same. */
  doubt?: (text: string, isRead: boolean) => string | undefined;
  /** The default, as attribute text. If it cannot be read, the attribute has no value until set. */
  fallback: string;
  /** Whether the property gives a number, and not the text. */
  numeric: boolean;
  /** For one whose property also takes an object, and gives one. */
  fromObject?: (value: object) => string;
}

export type Table = Record<string, Attribute<unknown>>;

type ValueOf<A> = A extends Attribute<infer T> ? NonNullable<T> : never;

/** What a property setter was given, as attribute text. `null` stands for a missing attribute. */
export function toText(value: unknown, attribute?: Attribute<unknown>): string | null {
  if (value === null || value === undefined) return null;
  if (attribute?.fromObject && typeof value === 'object') return attribute.fromObject(value);
  const isList = Array.isArray(value) || ArrayBuffer.isView(value);
  // eslint-disable-next-line @typescript-eslint/no-base-to-string -- a bad value becomes a warning
  return isList ? Array.from(value as ArrayLike<unknown>).join(' ') : String(value);
}

/** A flag is on for any string, as its attribute is. */
export const toFlag = (value: unknown): boolean => typeof value === 'string' || Boolean(value);

/** A complaint about text that turns a flag on, though it reads as off. */
export const complaintAboutFlag = (label: string, text: unknown): string | undefined =>
  typeof text === 'string' && /^\s*(false|no|off|0)\s*$/i.test(text)
    ? `${label}="${text}" turns ${label} on, as any text does. Leave it out to turn it off.`
    : undefined;

export const attributeName = (name: string): string =>
  name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

export class Attributes<T extends Table> {
  readonly #given = new Map<keyof T, { text: string; value: unknown }>();

  constructor(private readonly table: T) {}

  /** Returns a complaint about `label` if the text is ambiguous, or is bad, in which case the default applies. */
  set(
    name: keyof T & string,
    text: string | null,
    label = attributeName(name),
  ): string | undefined {
    const { read, expected, fallback, doubt } = this.table[name];
    this.#given.delete(name);
    // Frameworks write an empty attribute for a value that they do not have.
    if (text === null || (text === '' && fallback === '')) return undefined;
    const value = read(text);
    const why = doubt?.(text, value !== undefined);
    if (value !== undefined) this.#given.set(name, { text, value });
    else
      return [`${label}="${text}" is ignored. It must be ${expected}.`, why ?? []].flat().join(' ');
    return why && `${label}="${text}" is read as ${expected}. ${why}`;
  }

  /** What the property's getter gives. A number that has no value is `null`. */
  property(name: keyof T): unknown {
    const { numeric, fromObject, fallback } = this.table[name];
    return numeric || fromObject
      ? (this.value(name) ?? null)
      : (this.#given.get(name)?.text ?? fallback);
  }

  /** The value that the page has set, if any. */
  given<Name extends keyof T>(name: Name): ValueOf<T[Name]> | undefined {
    return this.#given.get(name)?.value as ValueOf<T[Name]> | undefined;
  }

  /** Whether the value that applies is the default, given or not. */
  isDefault(name: keyof T): boolean {
    const { read, fallback } = this.table[name];
    return same(this.value(name), read(fallback));
  }

  /** For an attribute with a default: the value that applies. */
  value<Name extends keyof T>(name: Name): ValueOf<T[Name]> {
    const { read, fallback } = this.table[name];
    return this.given(name) ?? (read(fallback) as ValueOf<T[Name]>);
  }
}
