/** What the readers have in common. */
import { ClothError, type Warn, type WarningDetail } from '../scene/errors.ts';

export type Bytes = Uint8Array<ArrayBuffer>;

/** One mesh that is wanted from a file. */
export interface Choice {
  /** The objects to take. None means all. */
  names: readonly string[];
  /** Only positions and triangles are wanted, so no material or picture is fetched. */
  bare?: boolean;
  /** Its `rig` is wanted, if the file has skins or clips. */
  rigged?: boolean;
  /** Its `paints` are wanted. These are the names that pins ask for so far. */
  painted?: readonly string[];
  /** Its `lines` are wanted, and its `groups`. */
  lined?: boolean;
  grouped?: boolean;
}

/** The way to the files that a file names. */
export interface SideFiles {
  /** `reference` is a URL, which may be relative to the file. */
  read(reference: string): Promise<Bytes>;
  warn: Warn;
}

export const quote = (text: string) => `"${text.length > 80 ? `${text.slice(0, 80)}…` : text}"`;

export function noSuchNames(format: string, missing: string[], known: Iterable<string>) {
  const has = [...new Set(known)].filter(Boolean).slice(0, 20).map(quote).join(', ') || 'no names';
  const wanted = missing.map(quote).join(', ');
  return new ClothError('empty', `The ${format} file has no faces under ${wanted}. It has ${has}.`);
}

export const noSuchMaterials = (format: string, missing: string[], known: string[]) => {
  const written = (names: string[]) => names.filter(Boolean).map((name) => `material(${name})`);
  return noSuchNames(format, written(missing), written(known));
};

/** The name inside `material(…)`, if it is written so. */
export const materialNamed = (name: string): string | undefined =>
  /^material\s*\(\s*(["']?)(.*?)\1\s*\)$/is.exec(name)?.[2];

/** Warns that a file has something which is not used. */
export const ignored = (what: string): WarningDetail => ({
  code: 'ignored',
  message: `The file has ${what}, which is not used.`,
});
