/** The plain data that describes a scene. Everything is in metres, seconds and kilograms. */
import type { Vector } from '../geometry/vector.ts';
import { FABRICS, type Fabric, type FabricName } from './fabrics.ts';

export const METRES_PER_UNIT = { m: 1, dm: 0.1, cm: 0.01, mm: 0.001, in: 0.0254 } as const;
export type Unit = keyof typeof METRES_PER_UNIT;

export type Side = 'top' | 'bottom' | 'left' | 'right';

/** Picks vertices by the piece's own coordinates. `text` is what the user wrote. */
export type Selector = { text: string } & (
  | { kind: 'side'; side: Side }
  | { kind: 'corner'; sides: readonly [Side, Side] }
  | { kind: 'box'; from: Vector; to: Vector }
  | { kind: 'vertices'; indices: readonly number[] }
  | { kind: 'paint'; name: string }
);

export interface FileSource {
  kind: 'file';
  url: string;
  /** The objects to take from the file. None means all. */
  names: readonly string[];
  units: Unit | 'auto';
  /** Whether `units` is set on the piece or collider itself. */
  hasOwnUnits?: boolean;
  up: 'y' | 'z';
  /** What a piece is resampled to. A collider has none. */
  edgeLength?: number | 'auto' | 'fit' | 'source';
  /** Its own triangles are drawn, so they are kept, and its trims need not be simulated. */
  isCarried?: boolean;
  /** It needs no clean-up. */
  isClean?: boolean;
  /** The parts of a piece that have a fabric or a look of their own. Where two name a triangle, the later has it. */
  panels?: readonly Panel[];
  /** Its loose edges are stitches. */
  sewsLines?: boolean;
  /** Its UVs are its rest shape. */
  restsOnUvs?: boolean;
}

export interface Panel {
  names: readonly string[];
  isRigid: boolean;
}

export interface SheetSource {
  kind: 'sheet';
  size: readonly [width: number, height: number];
  edgeLength: number | 'auto' | 'fit';
}

export interface SolidSource {
  kind: 'sphere' | 'box' | 'capsule';
  /** Full extents. */
  size: Vector;
}

/** Rotate (degrees about the fixed X, Y and Z axes), then move. */
export interface Placement {
  rotation: Vector;
  position: Vector;
}

/** Scale first. */
export interface Transform extends Placement {
  scale: Vector;
}

export interface Piece {
  /** It stays the same from load to load, as long as the page keeps the element. */
  id: number;
  source: FileSource | SheetSource;
  transform: Transform;
}

export interface Collider {
  id: number;
  source: FileSource | SolidSource;
  scale: Vector;
}

/** What a load builds. A change is a new load, in which what has not changed carries on. */
export interface Scene {
  pieces: readonly Piece[];
  colliders: readonly Collider[];
}

/** The values that a pin or a collider passes through, at even times. Either list may have just one. */
export interface Keyframes {
  positions: readonly Vector[];
  rotations: readonly Vector[];
  /** Seconds for the whole list. Scrolling takes at least as long. */
  duration: number;
  loops: boolean;
  followsScroll: boolean;
  /** Tells it from a like list of another pin. */
  owner?: string;
}

/** Turns its vertices about their centre at rest, and then moves them. */
export interface Pin {
  at: readonly Selector[];
  rotation: Vector;
  offset: Vector;
  /** With these, `rotation` and `offset` are their first values. */
  keyframes?: Keyframes;
  /** It takes its vertices where they are when it is added, or when the cloth has settled. */
  grabs?: boolean;
  /** The `name` of a collider that takes the vertices along: by the nearest skin, or by this `joint`. */
  follow?: string;
  joint?: string;
  /** How far they may stray from their places. */
  slack?: number;
}

/** Joints by name, in their parents' frames and the file's units. A rotation is a quaternion, with w last. */
export type JointPoses = Readonly<
  Record<string, { rotation?: readonly number[]; translation?: readonly number[] }>
>;

export type Detail = 'simulated' | 'smooth' | 'file';

/** What the page says of how a piece is drawn. Pictures go by their addresses. */
export interface Appearance {
  /** The fabric whose look it has, where its file gives it no material. */
  preset?: FabricName;
  detail?: Detail;
  /** Linear RGB. */
  color?: Vector;
  texture?: string;
  normalMap?: string;
  /** The width of one repeat of those two. */
  textureSize?: number;
  print?: string;
  backPrint?: string;
  roughness?: number;
  sheen?: number;
}

export interface PanelSettings extends Appearance {
  fabric: Fabric;
}

export interface PieceSettings extends PanelSettings {
  /** One for each of its source's. */
  panels?: readonly PanelSettings[];
  /** The gap between layers. */
  thickness: number | 'auto';
  pins: readonly Pin[];
}

export interface ColliderSettings extends Placement {
  friction: number;
  color?: Vector;
  invisible: boolean;
  /** The page's `id` for it. */
  name?: string;
  /** A clip's name or number, and its rate. */
  animation?: string;
  animationSpeed?: number;
  pose?: JointPoses;
  /** With these, `rotation` and `position` are their first values. */
  keyframes?: Keyframes;
}

/** What can change while the cloth runs. */
export interface Settings {
  /** One for each of the scene's. */
  pieces: readonly PieceSettings[];
  colliders: readonly ColliderSettings[];
  gravity: Vector;
  wind: Vector;
  /** kg/m³ */
  airDensity: number;
  floor: number | 'auto' | 'none';
  timestep: number;
  collisionSteps: number | 'auto';
  softIterations: number;
  hardIterations: number;
  coupling: number;
  /** Whether edges are split and merged while running. */
  remesh: boolean;
  view: 'shaded' | 'wireframe' | 'strain' | 'contacts';
  /** Seconds that the cloth is given to drape before it starts. */
  settle: number | 'auto';
  exposure: number;
  shadowIntensity: number;
  /** The address of a panorama. */
  environment?: string;
  variant?: string;
}

/** What markup or a description comes to, with every default filled in. */
export interface ResolvedScene {
  scene: Scene;
  settings: Settings;
}

export const IDENTITY: Transform = { scale: [1, 1, 1], rotation: [0, 0, 0], position: [0, 0, 0] };

export const COLLIDER_FRICTION = 0.5;

export const DEFAULT_SETTINGS: Settings = {
  pieces: [
    { fabric: FABRICS.cotton, preset: 'cotton', detail: 'simulated', thickness: 'auto', pins: [] },
  ],
  colliders: [],
  gravity: [0, -9.81, 0],
  wind: [0, 0, 0],
  airDensity: 1.2,
  floor: 'auto',
  timestep: 0.01,
  collisionSteps: 'auto',
  softIterations: 10,
  hardIterations: 6,
  coupling: 1,
  remesh: true,
  view: 'shaded',
  settle: 0,
  exposure: 1,
  shadowIntensity: 1,
};

/** By panel number. Panel 0 is all that the others leave. */
export const panelsOf = (piece: PieceSettings): PanelSettings[] => [piece, ...(piece.panels ?? [])];

/** Whether a picture on the piece has a real size. */
export const isSized = ({ textureSize, panels = [] }: Partial<PieceSettings>): boolean =>
  textureSize !== undefined || panels.some(isSized);

export const hasCrease = ({ pieces }: Settings): boolean =>
  pieces.flatMap(panelsOf).some(({ fabric }) => fabric.crease > 0);

export const hasSlack = ({ pieces }: Settings): boolean =>
  pieces.some(({ pins }) => pins.some(({ slack }) => slack));

/** The most that `collisionSteps`, `softIterations` and `hardIterations` can be. */
export const MOST_ITERATIONS = 100;
/** In seconds. */
export const SHORTEST_TIMESTEP = 0.00001;

/** Whether two pieces of plain data are equal. */
export const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);
