/** Reads a plain description with the markup's tables, and notes all that it has to ignore. */
import { Attributes, complaintAboutFlag, toFlag, toText, type Table } from '../scene/attributes.ts';
import { ClothError } from '../scene/errors.ts';
import { resolveScene, type SceneNode } from '../scene/resolve.ts';
import type { ResolvedScene } from '../scene/scene.ts';
import { FLAGS, tablesWith, type Tables } from '../scene/tables.ts';
import { cssColor } from './css-color.ts';
import { toUrl } from './host.ts';
import { CleanMesh, MemorySources, type MemorySource } from './memory-sources.ts';
import { MESH_KEYS, meshFrom } from './mesh-data.ts';

/** A description as it was when it was read. Nothing in it belongs to the caller. */
export interface Described extends ResolvedScene {
  sources: MemorySources;
  /** The `id` that the description gives a piece or collider, by the scene's number for it. */
  names: ReadonlyMap<number, string>;
  /** A message for each thing that is ignored. */
  complaints: string[];
}

type Plain = Record<string, unknown>;

const TABLES = tablesWith(cssColor);

/** The keys that are not in a table. The root's flags mean something only to the element. */
const OTHER_KEYS: Record<keyof Tables, string[]> = {
  SIM: [
    'id',
    'pins',
    'panels',
    'pieces',
    'colliders',
    'paused',
    'cameraControls',
    'autoRotate',
    'draggableCloth',
    'stats',
  ],
  PIECE: ['id', 'pins', 'panels'],
  PANEL: ['id'],
  PIN: ['id'],
  COLLIDER: ['id'],
};

const isMissing = (value: unknown) => value === undefined || value === null;
/** Unlike `instanceof`, it also knows the objects of another frame or realm. */
const kindOf = (value: unknown) => Object.prototype.toString.call(value).slice(8, -1);
const isPlain = (value: unknown): value is Plain => kindOf(value) === 'Object';
const isScalar = (value: unknown) => ['String', 'Number', 'URL'].includes(kindOf(value));
const isValue = (value: unknown) =>
  isScalar(value) || ArrayBuffer.isView(value) || (Array.isArray(value) && value.every(isScalar));
const join = (path: string, key: string) => (path ? `${path}.${key}` : key);

/** A complaint about each key of `object` that is not `known`. */
export function unknownKeys(object: object, known: readonly string[], path: string): string[] {
  const simplified = (key: string) => key.toLowerCase().replace(/[-_]|s$/g, '');
  return Object.keys(object)
    .filter((key) => !known.includes(key))
    .map((key) => {
      const meant = known.find((each) => simplified(each) === simplified(key));
      const hint = meant
        ? `Did you mean ${meant}?`
        : `The keys are ${known.toSorted().join(', ')}.`;
      return `${join(path, key)} is not known, and is ignored. ${hint}`;
    });
}

class Reader {
  readonly sources = new MemorySources();
  readonly names = new Map<number, string>();
  readonly complaints: string[] = [];
  #lastId = 0;

  constructor(private readonly earlier: readonly MemorySource[]) {}

  node<Kind extends keyof Tables>(kind: Kind, given: Plain, path: string): SceneNode<Kind> {
    const table: Table = TABLES[kind];
    const attributes = new Attributes(table);
    const known = [...Object.keys(table), ...FLAGS[kind], ...OTHER_KEYS[kind]];
    this.complaints.push(...unknownKeys(given, known, path));
    for (const [name, { expected, fromObject }] of Object.entries(table)) {
      const label = join(path, name);
      const isSource = name === 'src' || name === 'collider';
      const value = isSource ? this.#addressOf(given[name], label) : given[name];
      if (isMissing(value)) continue;
      // An address takes any text, and so would take that of an array.
      const isOfType = expected === table.src?.expected ? isScalar(value) : isValue(value);
      const complaint =
        isOfType || fromObject
          ? attributes.set(name, toText(value, table[name]), label)
          : `${label} is ignored. It must be ${expected}, and is of type ${kindOf(value)}.`;
      if (complaint) this.complaints.push(complaint);
    }
    const flags: Record<string, boolean> = {};
    for (const name of FLAGS[kind]) {
      flags[name] = toFlag(given[name]);
      const complaint = complaintAboutFlag(join(path, name), given[name]);
      if (complaint) this.complaints.push(complaint);
    }
    if (attributes.given('timeline') === 'scroll') {
      this.complaints.push(
        `${join(path, 'timeline')} stands still, since only an element is scrolled.`,
      );
    }
    const id = ++this.#lastId;
    if (given.id) this.names.set(id, toText(given.id) ?? '');
    this.#checkUse(kind, attributes, path);
    return { id, name: this.names.get(id), attributes, flags } as unknown as SceneNode<Kind>;
  }

  /** What `read` makes of each object in the list `key` of `parent`. */
  children<T>(parent: Plain, path: string, key: string, read: (child: Plain, at: string) => T) {
    const [list, at] = [parent[key] ?? [], join(path, key)];
    if (!Array.isArray(list)) throw wrongType(at, 'an array', list);
    return Array.from(list, (child: unknown, n) => {
      if (!isPlain(child)) throw wrongType(`${at}[${n}]`, 'an object', child);
      return read(child, `${at}[${n}]`);
    });
  }

  childrenOf = (piece: Plain, path: string) => ({
    pins: this.children(piece, path, 'pins', (pin, at) => this.node('PIN', pin, at)),
    panels: this.children(piece, path, 'panels', (panel, at) => this.node('PANEL', panel, at)),
  });

  #addressOf(source: unknown, path: string): unknown {
    if (isMissing(source) || isScalar(source)) return source;
    return this.sources.add(this.#contentOf(source, path), path, this.earlier);
  }

  #contentOf(source: unknown, path: string) {
    if (source instanceof CleanMesh || source instanceof Blob) return source;
    if (kindOf(source).endsWith('ArrayBuffer')) return new Uint8Array(source as ArrayBuffer);
    if (ArrayBuffer.isView(source)) {
      return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
    }
    if (!isPlain(source)) {
      throw wrongType(path, 'an address, bytes, or { positions, indices, uvs }', source);
    }
    this.complaints.push(...unknownKeys(source, MESH_KEYS, path));
    return meshFrom(source, path);
  }

  /** Markup may be half written as a page builds it. A description is whole, so what does nothing is a slip. */
  #checkUse(kind: keyof Tables, attributes: Attributes<Table>, path: string): void {
    const given = (name: string) => toText(attributes.given(name));
    if (kind === 'PANEL') return;
    if (kind === 'PIN') {
      if (!given('at')) this.complaints.push(`${path} is ignored. It needs selectors in "at".`);
      return;
    }
    if (kind !== 'SIM' && !given('src') && !given('shape'))
      this.complaints.push(`${path} is ignored. It needs a src or a shape.`);
    const { content } = this.sources.find(given('src') ?? '') ?? {};
    if (given('mesh') && content && 'positions' in content) {
      this.complaints.push(`${join(path, 'mesh')} is ignored. Only a file has names.`);
    }
  }
}

const wrongType = (path: string, wanted: string, value: unknown) =>
  new ClothError('format', `${path} must be ${wanted}, and is of type ${kindOf(value)}.`);

/** A bad value is a complaint, as in markup. It throws for a description of the wrong structure, or with no cloth. */
export function readDescription(
  description: unknown,
  earlier: readonly MemorySource[] = [],
): Described {
  if (!isPlain(description)) throw wrongType('The description', 'an object', description);
  const reader = new Reader(earlier);
  const root = {
    ...reader.node('SIM', description, ''),
    ...reader.childrenOf(description, ''),
    pieces: reader.children(description, '', 'pieces', (piece, path) => ({
      ...reader.node('PIECE', piece, path),
      ...reader.childrenOf(piece, path),
    })),
    colliders: reader.children(description, '', 'colliders', (collider, path) =>
      reader.node('COLLIDER', collider, path),
    ),
  };
  const { sources, names, complaints } = reader;
  const { scene, settings, faults } = resolveScene(root, toUrl);
  complaints.push(...faults);
  if (scene.pieces.length === 0) {
    const advice = 'There is no cloth. Set src or shape, or add to pieces.';
    throw new ClothError('empty', [advice, ...complaints].join(' '));
  }
  for (const { source } of scene.pieces) {
    if (source.kind === 'file' && sources.find(source.url)?.content instanceof CleanMesh) {
      source.isClean = true;
    }
  }
  return { scene, settings, sources, names, complaints };
}
