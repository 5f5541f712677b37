/** Applies defaults, shorthands and inheritance, to markup and to a plain description alike. */
import type { Vector } from '../geometry/vector.ts';
import type { Attributes } from './attributes.ts';
import { FABRICS, type Fabric } from './fabrics.ts';
import {
  COLLIDER_FRICTION,
  type Collider,
  type ColliderSettings,
  type FileSource,
  type Piece,
  type PieceSettings,
  type Pin,
  type ResolvedScene,
} from './scene.ts';
import type { Tables } from './tables.ts';

/** One element, or one object of a description. Its `id` tells it from its like in the next load. */
export interface SceneNode<Kind extends keyof Tables> {
  id: number;
  attributes: Attributes<Tables[Kind]>;
}

export interface PieceNode extends SceneNode<'PIECE'> {
  pins: readonly SceneNode<'PIN'>[];
}

export interface ColliderNode extends SceneNode<'COLLIDER'> {
  invisible: boolean;
}

/** The root may itself be a piece, and have a collider. Those come first. */
export interface RootNode extends SceneNode<'SIM'> {
  pins: readonly SceneNode<'PIN'>[];
  pieces: readonly PieceNode[];
  colliders: readonly ColliderNode[];
}

type PieceAttributes = PieceNode['attributes'];
type FileAttributes = Attributes<Pick<Tables['PIECE'], 'units' | 'up' | 'src' | 'mesh'>>;

/** What each piece and collider takes from around it. */
interface Scope {
  root: PieceAttributes;
  toUrl: (address: string) => string;
}

const NONE: Vector = [0, 0, 0];

/** A piece's own values come first, then those of the root, then those of the preset. */
function fabricOf(own: PieceAttributes, root: PieceAttributes): Fabric {
  const given: PieceAttributes['given'] = (name) => own.given(name) ?? root.given(name);
  const preset = FABRICS[given('fabric') ?? own.value('fabric')];
  const limit = given('stretchLimit');
  return {
    density: given('density') ?? preset.density,
    stretchStiffness: given('stretchStiffness') ?? preset.stretchStiffness,
    stretchLimit:
      limit === 'none' ? Infinity : limit === undefined ? preset.stretchLimit : 1 + limit,
    bendStiffness: given('bendStiffness') ?? preset.bendStiffness,
    friction: given('friction') ?? preset.friction,
    damping: given('damping') ?? preset.damping,
  };
}

function fileOf(node: PieceNode | ColliderNode, { root, toUrl }: Scope): FileSource | undefined {
  const own = node.attributes as unknown as FileAttributes;
  const address = own.given('src');
  if (!address) return undefined;
  return {
    kind: 'file',
    url: toUrl(address),
    names: own.value('mesh'),
    units: own.given('units') ?? root.value('units'),
    hasOwnUnits: (own.given('units') ?? 'auto') !== 'auto',
    up: own.given('up') ?? root.value('up'),
  };
}

function pinsOf({ attributes, pins }: PieceNode): Pin[] {
  const children = pins.map(({ attributes: pin }) => ({
    at: pin.value('at'),
    offset: pin.value('offset'),
    rotation: pin.value('rotation'),
  }));
  const all = [{ at: attributes.value('pin'), offset: NONE, rotation: NONE }, ...children];
  return all.filter(({ at }) => at.length > 0);
}

/** A `src` wins over a `shape`. With neither, there is no piece. */
function pieceOf(node: PieceNode, scope: Scope): [Piece, PieceSettings] | undefined {
  const { id, attributes: own } = node;
  const { root, toUrl } = scope;
  const file = fileOf(node, scope);
  if (!file && !own.given('shape')) return undefined;
  const edge = own.given('edgeLength') ?? root.value('edgeLength');
  const texture = own.given('texture');
  return [
    {
      id,
      source: file
        ? { ...file, edgeLength: edge }
        : { kind: 'sheet', size: own.value('size'), edgeLength: edge === 'source' ? 'auto' : edge },
      transform: {
        scale: own.value('scale'),
        rotation: own.value('rotation'),
        position: own.value('position'),
      },
    },
    {
      fabric: fabricOf(own, root),
      thickness: own.given('thickness') ?? root.value('thickness'),
      pins: pinsOf(node),
      color: own.given('color'),
      texture: texture && toUrl(texture),
    },
  ];
}

function colliderOf(node: ColliderNode, scope: Scope): [Collider, ColliderSettings] | undefined {
  const { id, attributes: own, invisible } = node;
  const kind = own.given('shape');
  const source = fileOf(node, scope) ?? (kind && { kind, size: own.value('size') });
  return (
    source && [
      { id, source, scale: own.value('scale') },
      {
        position: own.value('position'),
        rotation: own.value('rotation'),
        friction: own.value('friction'),
        color: own.given('color'),
        invisible,
      },
    ]
  );
}

function shorthandColliderOf(
  { id, attributes }: RootNode,
  { toUrl }: Scope,
): [Collider, ColliderSettings] | undefined {
  const address = attributes.given('collider');
  if (!address) return undefined;
  const [units, up] = [attributes.value('units'), attributes.value('up')];
  return [
    { id, source: { kind: 'file', url: toUrl(address), names: [], units, up }, scale: [1, 1, 1] },
    { position: NONE, rotation: NONE, friction: COLLIDER_FRICTION, invisible: false },
  ];
}

/** `toUrl` makes an address absolute. `hasStrayPin` says that the root has a pin, but no cloth of its own. */
export function resolveScene(
  root: RootNode,
  toUrl: Scope['toUrl'],
): ResolvedScene & { hasStrayPin: boolean } {
  const { attributes } = root;
  const rootPiece = root as unknown as PieceNode;
  const scope = { root: rootPiece.attributes, toUrl };
  const ownPiece = pieceOf(rootPiece, scope);
  const pieces = [ownPiece, ...root.pieces.map((node) => pieceOf(node, scope))].filter(
    (piece) => piece !== undefined,
  );
  const colliders = [
    shorthandColliderOf(root, scope),
    ...root.colliders.map((node) => colliderOf(node, scope)),
  ].filter((collider) => collider !== undefined);
  return {
    scene: { pieces: pieces.map(([piece]) => piece), colliders: colliders.map(([shape]) => shape) },
    settings: {
      pieces: pieces.map(([, settings]) => settings),
      colliders: colliders.map(([, settings]) => settings),
      gravity: attributes.value('gravity'),
      wind: attributes.value('wind'),
      airDensity: attributes.value('airDensity'),
      floor: attributes.value('floor'),
      timestep: attributes.value('timestep'),
      collisionSteps: attributes.value('collisionSteps'),
      softIterations: attributes.value('softIterations'),
      hardIterations: attributes.value('hardIterations'),
      coupling: attributes.value('coupling'),
      remesh: attributes.value('remesh') === 'auto',
      view: attributes.value('view'),
    },
    hasStrayPin: !ownPiece && root.pieces.length > 0 && pinsOf(rootPiece).length > 0,
  };
}
