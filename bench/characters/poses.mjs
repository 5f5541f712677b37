/** Holds the vertices that the GPU has posed against those of three.js. */
import { boxAround, createCloth } from '../../build/engine.js';
import { distance, most, movesOf, pointsOf } from '../scene.mjs';
import { openReference } from './reference.mjs';

/** Shares of each clip. They fall between keys. */
const MOMENTS = [0.137, 0.561, 0.913];
/** These outlast the blend from the file's own pose. */
const [STEPS, TIMESTEP] = [2, 0.3];

/** The largest error in any clip of a file, over the diagonal of its box. */
export async function comparePoses(device, bytes) {
  const reference = await openReference(bytes);
  const { low, high } = boxAround(reference.pose(0, 0).flat());
  const size = distance(low, high);
  const describe = (collider) => ({
    ...{ shape: 'sheet', size: size / 10, edgeLength: size / 10, position: [0, 3 * size, 0] },
    ...{ timestep: TIMESTEP, gravity: [0, 0, 0] },
    colliders: [{ src: bytes, units: 'm', ...collider }],
  });
  const cloth = await createCloth(device, describe(), { onWarning() {} });
  try {
    const errors = [];
    for (const [animation, duration] of reference.durations.entries()) {
      for (const time of MOMENTS.map((share) => share * duration)) {
        await cloth.update(describe({ animation, animationSpeed: time / (STEPS * TIMESTEP) }));
        await cloth.reset();
        await cloth.step(STEPS);
        const [{ positions }] = (await cloth.snapshot({ colliders: true })).colliders;
        errors.push(most(movesOf(reference.pose(animation, time), pointsOf(positions))));
      }
    }
    return { clips: reference.durations.length, error: most(errors) / size };
  } finally {
    cloth.destroy();
  }
}
