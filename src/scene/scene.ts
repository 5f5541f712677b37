/** The plain data that describes a scene. Everything is in metres, seconds and kilograms. */

export type Vector = readonly [x: number, y: number, z: number];

export const METRES_PER_UNIT = { m: 1, dm: 0.1, cm: 0.01, mm: 0.001, in: 0.0254 } as const;
export type Unit = keyof typeof METRES_PER_UNIT;

export type Side = 'top' | 'bottom' | 'left' | 'right';

/** Picks vertices by the piece's own coordinates. `text` is what the user wrote. */
export type Selector = { text: string } & (
  | { kind: 'side'; side: Side }
  | { kind: 'corner'; sides: readonly [Side, Side] }
  | { kind: 'box'; from: Vector; to: Vector }
  | { kind: 'vertices'; indices: readonly number[] }
);

export type Source =
  | { kind: 'file'; url: string; units: Unit | 'auto' }
  | { kind: 'sheet'; size: readonly [width: number, height: number]; edgeLength: number | 'auto' };

/** Scale, then rotate (degrees about the fixed X, Y and Z axes), then move. */
export interface Transform {
  scale: Vector;
  rotation: Vector;
  position: Vector;
}

/** What a load builds. A change to any of it is a new load. */
export interface Piece {
  source: Source;
  transform: Transform;
}

export interface Fabric {
  /** kg/m² */
  density: number;
  /** N/m along the warp, along the weft, and in shear. */
  stretchStiffness: Vector;
  /** The longest an edge should get, over its rest length. */
  stretchLimit: number;
  /** N·m */
  bendStiffness: number;
  friction: number;
  /** 1/s */
  damping: number;
}

/** What can change while the cloth runs. */
export interface Settings {
  pins: readonly Selector[];
  fabric: Fabric;
  gravity: Vector;
  /** kg/m³ */
  airDensity: number;
  floor: number | 'auto' | 'none';
  timestep: number;
  collisionSteps: number | 'auto';
  softIterations: number;
  hardIterations: number;
  coupling: number;
}

export const IDENTITY: Transform = { scale: [1, 1, 1], rotation: [0, 0, 0], position: [0, 0, 0] };

/** `docs/dynamics.md` says which values are measured, and by whom. */
export const COTTON: Fabric = {
  density: 0.15,
  stretchStiffness: [261, 261, 10],
  stretchLimit: 1.1,
  bendStiffness: 2.34e-6,
  friction: 0.35,
  damping: 0,
};

export const DEFAULT_SETTINGS: Settings = {
  pins: [],
  fabric: COTTON,
  gravity: [0, -9.81, 0],
  airDensity: 1.2,
  floor: 'auto',
  timestep: 0.01,
  collisionSteps: 'auto',
  softIterations: 10,
  hardIterations: 6,
  coupling: 1,
};

/** The most that `collisionSteps`, `softIterations` and `hardIterations` can be. */
export const MOST_ITERATIONS = 100;
