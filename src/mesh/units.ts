import { compose } from '../geometry/matrix.ts';
import { mapPoints, quaternionOf } from '../geometry/pose.ts';
import { usedBox, type Box, type Surface } from '../geometry/surface.ts';
import { scaled, subtract, type Vector } from '../geometry/vector.ts';
import type { Warn } from '../scene/errors.ts';
import { METRES_PER_UNIT, type Unit } from '../scene/scene.ts';
import type { Mesh } from './mesh.ts';
import { reframed } from './rig.ts';

/** Cloth longer than this many metres is taken to be in some other unit. */
const LONGEST_PLAUSIBLE = 8;
/** A guess takes the largest of these units that makes the cloth no longer than a long dress. */
const GUESSES = ['dm', 'cm', 'mm'] as const;
const LONGEST_GUESSED = 2.5;

const likelyUnitOf = (size: number) =>
  GUESSES.find((unit) => size * METRES_PER_UNIT[unit] <= LONGEST_GUESSED) ?? 'mm';
const rounded = (value: number) => Number(value.toPrecision(3));

/** By the longest surface. `scale` counts: a page that scales a file has chosen its unit. */
export function guessUnit(surfaces: readonly Surface[], scale: Vector, warn: Warn): Unit {
  const sides = surfaces
    .map(usedBox)
    .flatMap(({ low, high }) => scale.map((factor, k) => Math.abs(factor) * (high[k] - low[k])));
  const size = Math.max(...sides);
  if (size <= LONGEST_PLAUSIBLE) return 'm';
  const unit = likelyUnitOf(size);
  warn({
    code: 'units',
    message:
      `The mesh would be ${rounded(size)} m long, so it is read in ${unit} and is ` +
      `${rounded(size * METRES_PER_UNIT[unit])} m long. Set the units attribute to say otherwise.`,
  });
  return unit;
}

/** A collider that is this many times as long as the cloth is likely to be in another unit. */
const LARGEST_BODY = 20;

/** Warns of a body that dwarfs the cloth. It stays as it is, since a page may want a large collider. */
export function checkBody({ low, high }: Box, clothSize: number, warn: Warn): void {
  const size = Math.max(...subtract(high, low));
  if (size <= Math.max(LONGEST_PLAUSIBLE, LARGEST_BODY * clothSize)) return;
  warn({
    code: 'units',
    message:
      `A collider is ${rounded(size)} m long, and the cloth ${rounded(clothSize)} m. If its file is in another ` +
      `unit, set units="${likelyUnitOf(size)}" on its <cloth-collider>. If not, units="m" there ends this warning.`,
  });
}

export const unitOf = (surface: Surface, units: Unit | 'auto', scale: Vector, warn: Warn): Unit =>
  units === 'auto' ? guessUnit([surface], scale, warn) : units;

/** The mesh in metres, with +Y up. */
export function inMetres(mesh: Mesh, unit: Unit, up: 'y' | 'z' = 'y'): Mesh {
  const positions = mapPoints(mesh.positions, ([x, y, z]) =>
    scaled(up === 'z' ? [x, z, -y] : [x, y, z], METRES_PER_UNIT[unit]),
  );
  // (x, y, z) becomes (x, z, −y) for normals too.
  const turn = (_: number, n: number, all: Float32Array) =>
    [all[n], all[n + 1], -all[n - 1]][n % 3];
  const upright = quaternionOf([up === 'z' ? -90 : 0, 0, 0]);
  const frame = compose(undefined, upright, scaled([1, 1, 1], METRES_PER_UNIT[unit]));
  return {
    ...mesh,
    positions,
    ...(mesh.rig && { rig: reframed(mesh.rig, frame) }),
    ...(up === 'z' && mesh.normals && { normals: mesh.normals.map(turn) }),
  };
}
