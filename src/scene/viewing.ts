/** The plain data that says how a scene is looked at and handled. */
import type { Vector } from '../geometry/vector.ts';

/** Degrees about +Y from +Z, degrees down from +Y, and how far the eye is from the target. */
export type Orbit = readonly [
  theta: number | 'auto',
  phi: number | 'auto',
  /** A `share` is of the distance that frames the scene. */
  radius: { metres: number } | { share: number } | 'auto',
];

/** Three coordinates. `auto` is that of the middle of the scene. */
export type Target = readonly (number | 'auto')[];

export interface Viewing {
  playing: boolean;
  /** Whether any of the element is on the screen. If not, only commands cause work. */
  visible: boolean;
  /** If not, playing cloth takes steps that divide each frame evenly. */
  isTimestepSet: boolean;
  orbit: Orbit;
  target: Target;
  /** Vertical, in degrees. */
  fieldOfView: number | 'auto';
  /** Whether the camera goes round by itself. */
  rotates: boolean;
  /** How far the element is on its way through the viewport, from 0 to 1. */
  scroll: number;
}

export const DEFAULT_VIEWING: Viewing = {
  playing: false,
  visible: false,
  isTimestepSet: false,
  orbit: ['auto', 'auto', 'auto'],
  target: ['auto', 'auto', 'auto'],
  fieldOfView: 'auto',
  rotates: false,
  scroll: 0,
};

/** Rightwards and upwards. A place in the picture goes from −1 to 1 each way. */
export type Pair = readonly [x: number, y: number];

/** A camera, as picking and dragging need it. A place in the picture has a depth from 0 to 1. */
export interface Projection {
  eye: Vector;
  /** The tangent of half the vertical field of view. */
  slope: number;
  project(point: Vector): Vector;
  unproject(place: Vector): Vector;
}

/** A move of the camera. `turn` and `pan` are how far the scene is dragged, in picture heights. */
export interface Gesture {
  turn?: Pair;
  pan?: Pair;
  /** The factor on the distance. */
  zoom?: number;
  /** Back to where the attributes put it. */
  home?: boolean;
}
