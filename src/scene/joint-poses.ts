import type { JointPoses } from './scene.ts';
import type { Parser } from './values.ts';

const SIZES: Record<string, number | undefined> = { rotation: 4, translation: 3 };

const isPlain = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const isPart = ([key, value]: [string, unknown]) =>
  Array.isArray(value) &&
  value.length === SIZES[key] &&
  value.every(Number.isFinite) &&
  (key !== 'rotation' || value.some(Boolean));

/** From JSON. */
export const jointPoses: Parser<JointPoses> = (text) => {
  try {
    const poses: unknown = JSON.parse(text);
    const isPose = (pose: unknown) => isPlain(pose) && Object.entries(pose).every(isPart);
    return isPlain(poses) && Object.values(poses).every(isPose) ? (poses as JointPoses) : undefined;
  } catch {
    return undefined;
  }
};

/** Typed arrays and three.js's vectors and quaternions become lists. */
export const jointPosesToText = (poses: object): string =>
  JSON.stringify(poses, (key, value: unknown) =>
    SIZES[key] && isPlain(value) && Symbol.iterator in value
      ? [...(value as Iterable<unknown>)]
      : value,
  );
