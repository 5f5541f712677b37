/** Applies defaults, shorthands and inheritance, to markup and to a plain description alike. */
import type { Vector } from '../geometry/vector.ts';
import { attributeName, type Attributes } from './attributes.ts';
import { FABRICS, RIGID, type Fabric } from './fabrics.ts';
import {
  COLLIDER_FRICTION,
  type Appearance,
  type Collider,
  type ColliderSettings,
  type FileSource,
  type Keyframes,
  type PanelSettings,
  type Piece,
  type PieceSettings,
  type Pin,
  type ResolvedScene,
} from './scene.ts';
import type { FLAGS, Tables } from './tables.ts';

/** One element, or one object of a description. Its `id` tells it from its like in the next load. */
export interface SceneNode<Kind extends keyof Tables> {
  id: number;
  /** The page's own `id`. */
  name?: string;
  attributes: Attributes<Tables[Kind]>;
  flags: Partial<Record<(typeof FLAGS)[Kind][number], boolean>>;
}

interface PieceChildren {
  pins: readonly SceneNode<'PIN'>[];
  panels: readonly SceneNode<'PANEL'>[];
}

export interface PieceNode extends SceneNode<'PIECE'>, PieceChildren {}

export type ColliderNode = SceneNode<'COLLIDER'>;

/** The root may itself be a piece, and have a collider. Those come first. */
export interface RootNode extends SceneNode<'SIM'>, PieceChildren {
  pieces: readonly PieceNode[];
  colliders: readonly ColliderNode[];
}

type PieceAttributes = PieceNode['attributes'];
type TimingAttributes = Attributes<Pick<Tables['PIN'], 'duration' | 'timeline'>>;
type FileAttributes = Attributes<Pick<Tables['PIECE'], 'units' | 'up' | 'src' | 'mesh'>>;

/** What each piece and collider takes from around it. */
interface Scope {
  root: PieceAttributes;
  toUrl: (address: string) => string;
  /** Takes a message for each thing that has no effect where it is. */
  faults: string[];
}

const NONE: Vector = [0, 0, 0];

/** At the root, these describe only the root's own piece. */
const NOT_INHERITED = [
  ...(['mesh', 'sew', 'rest', 'size', 'scale', 'rotation', 'position', 'color'] as const),
  ...(['texture', 'normalMap', 'textureSize', 'print', 'backPrint', 'roughness', 'sheen'] as const),
];

/** The values of the first of some elements that has them. */
type Given = PieceAttributes['given'];
const firstOf =
  (...all: PieceAttributes[]): Given =>
  (name) =>
    all.map((each) => each.given(name)).find((value) => value !== undefined);

/** What is not `given` comes from the preset. */
function fabricOf(given: Given, preset: Fabric = FABRICS[given('fabric') ?? 'cotton']): Fabric {
  const limit = given('stretchLimit');
  return {
    density: given('density') ?? preset.density,
    stretchStiffness: given('stretchStiffness') ?? preset.stretchStiffness,
    stretchLimit:
      limit === 'none' ? Infinity : limit === undefined ? preset.stretchLimit : 1 + limit,
    bendStiffness: given('bendStiffness') ?? preset.bendStiffness,
    friction: given('friction') ?? preset.friction,
    damping: given('damping') ?? preset.damping,
    crease: given('crease') ?? preset.crease,
    restScale: given('restScale') ?? preset.restScale,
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

/** There are none unless a list has several values. */
function keyframesOf(
  node: ColliderNode | SceneNode<'PIN'>,
  lists: Pick<Keyframes, 'positions' | 'rotations' | 'owner'>,
  { faults }: Scope,
): Keyframes | undefined {
  const attributes = node.attributes as unknown as TimingAttributes;
  const [loops, followsScroll] = [
    Boolean(node.flags.loop),
    attributes.value('timeline') === 'scroll',
  ];
  const hasList = lists.positions.length + lists.rotations.length > 2;
  if (!hasList && (loops || followsScroll || attributes.given('duration'))) {
    faults.push(
      'duration, loop and timeline are ignored without values between semicolons, as in "0 0 0; 0 1 0".',
    );
  }
  if (loops && followsScroll) faults.push('loop is ignored with timeline="scroll".');
  return hasList
    ? { ...lists, duration: attributes.value('duration'), loops, followsScroll }
    : undefined;
}

function pinOf(node: SceneNode<'PIN'>, scope: Scope): Pin {
  const { attributes: own, flags } = node;
  const [at, positions, rotations] = [own.value('at'), own.value('offset'), own.value('rotation')];
  const owner = at.map(({ text }) => text).join();
  const keyframes = keyframesOf(node, { positions, rotations, owner }, scope);
  const [follow, joint, slack] = [own.given('follow'), own.given('joint'), own.given('slack')];
  if (joint && !follow)
    scope.faults.push('joint is ignored without follow, which names its collider.');
  if (flags.grab && follow) scope.faults.push('grab is ignored on a pin that follows a collider.');
  return {
    ...{ at, offset: positions[0], rotation: rotations[0], keyframes, joint, slack },
    follow: follow?.replace(/^#/, '') || undefined,
    grabs: follow ? undefined : flags.grab,
  };
}

function pinsOf({ attributes, pins }: PieceNode, scope: Scope): Pin[] {
  const children = pins.map((pin) => pinOf(pin, scope));
  const all = [{ at: attributes.value('pin'), offset: NONE, rotation: NONE }, ...children];
  return all.filter(({ at }) => at.length > 0);
}

function appearanceOf(own: PieceAttributes, { root, toUrl, faults }: Scope): Appearance {
  const [texture, normalMap, print, backPrint] = (
    ['texture', 'normalMap', 'print', 'backPrint'] as const
  )
    .map((name) => own.given(name))
    .map((address) => address && toUrl(address));
  const textureSize = own.given('textureSize');
  if (textureSize && !texture && !normalMap) {
    faults.push('texture-size is ignored without a texture or a normal-map.');
  }
  return {
    ...{ texture, normalMap, textureSize, print, backPrint },
    preset: own.given('fabric') ?? root.value('fabric'),
    color: own.given('color'),
    roughness: own.given('roughness'),
    sheen: own.given('sheen'),
  };
}

/** One that names a fabric takes none of its piece's constants, and one with a colour or a texture takes neither. */
function panelOf(
  { attributes, flags }: SceneNode<'PANEL'>,
  piece: PieceAttributes,
  around: PanelSettings,
  scope: Scope,
): PanelSettings {
  const own = attributes as unknown as PieceAttributes;
  const isOwnFabric = Boolean(own.given('fabric') ?? flags.rigid);
  const given = isOwnFabric ? firstOf(own) : firstOf(own, piece, scope.root);
  const fabric = fabricOf(given, flags.rigid ? RIGID : undefined);
  const looks = Object.entries(appearanceOf(own, { ...scope, faults: [] }));
  const isDyed = own.given('color') ?? own.given('texture');
  return {
    ...around,
    ...(isOwnFabric && { normalMap: undefined, roughness: undefined, sheen: undefined }),
    ...(isDyed && { color: undefined, texture: undefined }),
    ...Object.fromEntries(looks.filter(([, value]) => value !== undefined)),
    preset: own.given('fabric') ?? around.preset,
    fabric: { ...fabric, restScale: around.fabric.restScale * own.value('restScale') },
  };
}

/** A `src` wins over a `shape`. With neither, there is no piece. */
function pieceOf(node: PieceNode, scope: Scope): [Piece, PieceSettings] | undefined {
  const { id, attributes: own } = node;
  const { root } = scope;
  const file = fileOf(node, scope);
  if (!file && !own.given('shape')) return undefined;
  const edge = own.given('edgeLength') ?? root.value('edgeLength');
  const named = node.panels.filter(({ attributes }) => attributes.value('name').length > 0);
  const nodes = file ? named : [];
  const panels = nodes.map(({ attributes, flags }) => ({
    names: attributes.value('name'),
    isRigid: Boolean(flags.rigid),
  }));
  const sewsLines = own.given('sew') === 'lines';
  if (nodes.length < node.panels.length)
    scope.faults.push('A panel is ignored. It needs a name, and a piece with a src.');
  if (sewsLines && !file) scope.faults.push('sew is ignored on a piece with no src.');
  const given = firstOf(own, root);
  // Buttons that are loose stay on only if they are carried.
  const detail = given('detail') ?? (panels.some(({ isRigid }) => isRigid) ? 'file' : 'simulated');
  const whole = { fabric: fabricOf(given), ...appearanceOf(own, scope), detail };
  const more = {
    ...(panels.length > 0 && { panels }),
    ...(sewsLines && { sewsLines }),
    ...(own.value('rest') === 'uv' && { restsOnUvs: true }),
  };
  return [
    {
      id,
      source: file
        ? { ...file, edgeLength: edge, isCarried: detail === 'file', ...more }
        : { kind: 'sheet', size: own.value('size'), edgeLength: edge === 'source' ? 'auto' : edge },
      transform: {
        scale: own.value('scale'),
        rotation: own.value('rotation'),
        position: own.value('position'),
      },
    },
    {
      ...whole,
      thickness: own.given('thickness') ?? root.value('thickness'),
      pins: pinsOf(node, scope),
      ...(nodes.length > 0 && { panels: nodes.map((each) => panelOf(each, own, whole, scope)) }),
    },
  ];
}

function colliderOf(node: ColliderNode, scope: Scope): [Collider, ColliderSettings] | undefined {
  const { id, attributes: own, flags } = node;
  const [positions, rotations] = [own.value('position'), own.value('rotation')];
  const kind = own.given('shape');
  const source = fileOf(node, scope) ?? (kind && { kind, size: own.value('size') });
  return (
    source && [
      { id, source, scale: own.value('scale') },
      {
        position: positions[0],
        rotation: rotations[0],
        keyframes: keyframesOf(node, { positions, rotations }, scope),
        friction: own.value('friction'),
        color: own.given('color'),
        invisible: Boolean(flags.invisible),
        name: node.name,
        animation: own.given('animation') || undefined,
        animationSpeed: own.given('animationSpeed'),
        pose: own.given('pose'),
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

/** A root that is no piece itself has no use for what describes one. */
function checkEmptyRoot(root: RootNode, scope: Scope): void {
  const { attributes } = root;
  if (pinsOf(root as unknown as PieceNode, scope).length > 0)
    scope.faults.push('A pin is ignored. It belongs in or on the piece that it holds.');
  if (root.panels.length > 0)
    scope.faults.push('A panel is ignored. It belongs in the piece that it is part of.');
  for (const name of NOT_INHERITED.filter((each) => !attributes.isDefault(each))) {
    scope.faults.push(
      `${attributeName(name)} is ignored. Pieces do not inherit it, so give it to each.`,
    );
  }
}

/** `toUrl` makes an address absolute. `faults` name what is ignored, since it has no effect where it is. */
export function resolveScene(
  root: RootNode,
  toUrl: Scope['toUrl'],
): ResolvedScene & Pick<Scope, 'faults'> {
  const { attributes } = root;
  const rootPiece = root as unknown as PieceNode;
  const scope: Scope = { root: rootPiece.attributes, toUrl, faults: [] };
  const ownPiece = pieceOf(rootPiece, scope);
  const pieces = [ownPiece, ...root.pieces.map((node) => pieceOf(node, scope))].filter(
    (piece) => piece !== undefined,
  );
  const colliders = [
    shorthandColliderOf(root, scope),
    ...root.colliders.map((node) => colliderOf(node, scope)),
  ].filter((collider) => collider !== undefined);
  if (!ownPiece && root.pieces.length > 0) checkEmptyRoot(root, scope);
  const names = colliders.flatMap(([, { name }]) => name ?? []);
  for (const { follow } of pieces.flatMap(([, { pins }]) => pins)) {
    if (!follow || names.includes(follow)) continue;
    const known =
      names.length > 0 ? `The colliders are ${names.join(', ')}.` : 'No collider has one.';
    scope.faults.push(`follow="${follow}" is ignored. It must be the id of a collider. ${known}`);
  }
  // As in <model-viewer>, these words stand for the light that is built in.
  const panorama = attributes.given('environmentImage')?.replace(/^(neutral|legacy)$/, '');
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
      settle: attributes.value('settle'),
      exposure: attributes.value('exposure'),
      shadowIntensity: attributes.value('shadowIntensity'),
      environment: panorama ? toUrl(panorama) : undefined,
      variant: attributes.given('variantName'),
    },
    faults: [...new Set(scope.faults)],
  };
}
