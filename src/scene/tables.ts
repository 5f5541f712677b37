/** The attributes of each element, which are also the keys of a description. `properties.ts` has their meanings. */
import type { Vector } from '../geometry/vector.ts';
import { FABRICS, type FabricName } from './fabrics.ts';
import {
  COLLIDER_FRICTION,
  DEFAULT_SETTINGS,
  METRES_PER_UNIT,
  MOST_ITERATIONS,
  SHORTEST_TIMESTEP,
  type Unit,
} from './scene.ts';
import { toText, type Attribute } from './attributes.ts';
import { jointPoses, jointPosesToText } from './joint-poses.ts';
import { orbit, target } from './orbit.ts';
import { doubtAboutSelectors, selectors } from './selectors.ts';
import * as parse from './values.ts';

const attribute = <T>(
  fallback: string | number | readonly number[],
  read: parse.Parser<T>,
  expected: string,
  numeric = false,
): Attribute<T> => {
  return { read, expected, fallback: toText(fallback) ?? '', numeric, doubt: parse.doubtAbout };
};

/** One that holds no numbers. */
const wordy = <T>(read: parse.Parser<T>, expected: string, doubt?: Attribute<T>['doubt']) => ({
  ...attribute('', read, expected),
  doubt,
});

const numeric = (fallback: number | '', least: number, most: number, read = parse.number) =>
  attribute(
    fallback,
    parse.between(least, most, read),
    `a ${read === parse.integer ? 'whole ' : ''}number from ${least} to ${most}`,
    true,
  );

const oneOf = <Word extends string>(fallback: Word | '', ...words: Word[]) =>
  attribute(fallback, parse.keyword(...words), `one of ${words.join(', ')}`);

const MOST_FRICTION = 100;
const MOST_SETTLING = 60;
const positiveLength = parse.where(parse.length, (value) => value > 0);
const factor = parse.where(parse.number, (value) => value !== 0);
const address = wordy((text) => text.trim(), 'an address');
const name = wordy((text) => text.trim(), 'a name');
const lengths = attribute([0, 0, 0], parse.vector(parse.length), 'three lengths');
const angles = attribute([0, 0, 0], parse.vector(parse.angle), 'three angles');
const SEVERAL = ', or several such between semicolons';
const listedLengths = attribute([0, 0, 0], parse.values(lengths.read), lengths.expected + SEVERAL);
const listedAngles = attribute([0, 0, 0], parse.values(angles.read), angles.expected + SEVERAL);
const share = numeric('', 0, 1, parse.share);
const selection = wordy(
  selectors,
  'selectors such as top, top-left, box(…), vertices(…) or paint(…)',
  doubtAboutSelectors,
);
const defaults = DEFAULT_SETTINGS;

/** What pieces and colliders have in common. */
const BODY = {
  src: address,
  mesh: wordy(parse.names, 'names, separated by commas'),
  units: oneOf('auto', 'auto', ...(Object.keys(METRES_PER_UNIT) as Unit[])),
  up: oneOf('y', 'y', 'z'),
  position: lengths,
  rotation: angles,
  scale: attribute(1, parse.vector(factor, true), 'one number or three, none of them zero'),
};

/** What times the lists of pins and colliders. */
const TIMING = {
  duration: attribute(
    1,
    parse.where(parse.time, (value) => value > 0),
    'seconds above zero',
    true,
  ),
  timeline: oneOf('time', 'time', 'scroll'),
};

/** What pieces and panels have in common. */
const CLOTH = {
  fabric: oneOf('cotton', ...(Object.keys(FABRICS) as FabricName[])),
  density: numeric('', 0.001, 1000),
  stretchStiffness: attribute(
    '',
    parse.vector(parse.between(0, 1e7), true),
    'one number or three, from 0 to 10000000 N/m',
  ),
  stretchLimit: attribute(
    '',
    parse.either(parse.keyword('none'), parse.between(0, Infinity, parse.share)),
    'none, or a share such as 10%',
  ),
  bendStiffness: numeric('', 0, 1000),
  friction: numeric('', 0, MOST_FRICTION),
  damping: numeric('', 0, 10_000),
  crease: share,
  restScale: numeric(1, 0.25, 2, parse.share),
  texture: address,
  normalMap: address,
  textureSize: attribute('', positiveLength, 'a length above zero'),
  print: address,
  backPrint: address,
  roughness: share,
  sheen: share,
};

const PANEL = { name: BODY.mesh, ...CLOTH };

const PIECE = {
  ...BODY,
  shape: oneOf('', 'sheet'),
  size: attribute([1, 1], parse.pair(positiveLength), 'a width and a height above zero'),
  edgeLength: attribute(
    'auto',
    parse.either(parse.keyword('auto', 'fit', 'source'), positiveLength),
    'auto, fit, source, or a length above zero',
  ),
  thickness: attribute(
    'auto',
    parse.either(parse.keyword('auto'), positiveLength),
    'auto, or a length above zero',
  ),
  sew: oneOf('', 'lines'),
  rest: oneOf('file', 'file', 'uv'),
  pin: selection,
  detail: oneOf('simulated', 'simulated', 'smooth', 'file'),
  ...CLOTH,
};

const COLLIDER = {
  ...BODY,
  ...TIMING,
  position: listedLengths,
  rotation: listedAngles,
  shape: oneOf('', 'sphere', 'box', 'capsule'),
  friction: numeric(COLLIDER_FRICTION, 0, MOST_FRICTION),
  size: attribute([1, 1, 1], parse.extents(positiveLength), 'one, two or three lengths above zero'),
  animation: name,
  animationSpeed: numeric(1, -100, 100),
  pose: {
    ...wordy(
      jointPoses,
      'joints such as { "Hips": { "rotation": [0, 0, 0, 1], "translation": [0, 1, 0] } }',
    ),
    fromObject: jointPosesToText,
  },
};

const PIN = {
  at: selection,
  offset: listedLengths,
  rotation: listedAngles,
  ...TIMING,
  follow: name,
  joint: name,
  slack: attribute(0, parse.between(0, Infinity, parse.length), 'a length that is not negative'),
};

const SIM = {
  ...PIECE,
  collider: address,
  floor: attribute(
    defaults.floor,
    parse.either(parse.keyword('auto', 'none'), parse.length),
    'auto, none, or a height',
  ),
  gravity: attribute(defaults.gravity, parse.vector(parse.number), 'three numbers in m/s²'),
  wind: attribute(defaults.wind, parse.vector(parse.between(-1000, 1000)), 'three numbers in m/s'),
  airDensity: numeric(defaults.airDensity, 0, 10_000),
  timestep: numeric(defaults.timestep, SHORTEST_TIMESTEP, 1),
  collisionSteps: attribute(
    defaults.collisionSteps,
    parse.either(parse.keyword('auto'), parse.between(1, MOST_ITERATIONS, parse.integer)),
    `auto, or a whole number from 1 to ${MOST_ITERATIONS}`,
    true,
  ),
  softIterations: numeric(defaults.softIterations, 0, MOST_ITERATIONS, parse.integer),
  hardIterations: numeric(defaults.hardIterations, 0, MOST_ITERATIONS, parse.integer),
  coupling: numeric(defaults.coupling, 0, 1),
  remesh: oneOf('auto', 'auto', 'off'),
  view: oneOf('shaded', 'shaded', 'wireframe', 'strain', 'contacts'),
  settle: attribute(
    0,
    parse.either(parse.keyword('auto'), parse.between(0, MOST_SETTLING, parse.time)),
    `auto, or seconds from 0 to ${MOST_SETTLING}`,
    true,
  ),
  exposure: numeric(defaults.exposure, 0, 1000),
  shadowIntensity: numeric(defaults.shadowIntensity, 0, 2),
  environmentImage: address,
  variantName: wordy((text) => text, 'a name'),
  fieldOfView: attribute(
    'auto',
    parse.either(parse.keyword('auto'), parse.between(1, 120, parse.angle)),
    'auto, or an angle from 1 to 120 degrees',
  ),
  cameraOrbit: attribute(
    'auto auto auto',
    orbit,
    'two angles and a length or percentage, such as 30deg 75deg 120%',
  ),
  cameraTarget: attribute('auto auto auto', target, 'three lengths, each of which may be auto'),
  alt: wordy((text) => text, 'text'),
  poster: address,
  loading: oneOf('auto', 'auto', 'lazy', 'eager'),
};

/** The attributes that are on or off, and bear on the scene. */
export const FLAGS = {
  SIM: [],
  PIECE: [],
  PANEL: ['rigid'],
  PIN: ['grab', 'loop'],
  COLLIDER: ['invisible', 'loop'],
} as const;

/** The element has the browser read colours, which costs no code. The engine brings a parser. */
export function tablesWith(readColor: parse.Parser<Vector>) {
  const color = wordy(readColor, 'a CSS colour');
  return {
    SIM: { ...SIM, color },
    PIECE: { ...PIECE, color },
    PANEL: { ...PANEL, color },
    PIN,
    COLLIDER: { ...COLLIDER, color },
  };
}

export type Tables = ReturnType<typeof tablesWith>;
