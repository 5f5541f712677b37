/** Sews a pattern on a body, and judges the garment. */
import * as engine from '../../build/engine.js';
import { centreOf, pointsOf } from '../scene.mjs';

/** A garment is still worn if its middle is no more than `drop` metres under that of its panels as they were placed. */
export const LIMITS = { area: 0.05, drop: 0.08 };

/** The loops of edges that have only one triangle. */
export function openingsOf({ positions, indices }) {
  const rings = Array.from({ length: positions.length / 3 }, () => []);
  engine.findMates(indices, rings.length).forEach((mate, c) => {
    if (mate !== c) return;
    rings[indices[c]].push(indices[engine.next(c)]);
    rings[indices[engine.next(c)]].push(indices[c]);
  });
  return engine.labelParts(rings).partCount - rings.filter(({ length }) => length === 0).length;
}

/** Steps until all seams are joined. `each` is awaited after every step. */
export async function sew(cloth, each = () => {}) {
  let steps = 0;
  for (; engine.RunningCloth.simulationOf(cloth).isSewing; steps++) await each(await cloth.step());
  return steps;
}

const heightOf = ({ positions }) => centreOf(pointsOf(positions))[1];

/** Sews the scene's cloth, and lets it be worn for so many `seconds`. The exact test counts at `every` so many steps, and at the join. */
export async function sewAndWear(device, description, { seconds = 2, every = 50 } = {}) {
  const warnings = [];
  const cloth = await engine.createCloth(device, description, {
    onWarning: ({ message }) => warnings.push(message),
  });
  try {
    const placed = await cloth.snapshot();
    let crossings = cloth.loaded.intersections;
    const judge = async ({ step }) =>
      step % every === 0 && (crossings += await cloth.countIntersections());
    const steps = await sew(cloth, judge);
    crossings += await cloth.countIntersections();
    for (let n = 0; n < seconds / engine.DEFAULT_SETTINGS.timestep; n++)
      await judge(await cloth.step());
    const worn = await cloth.snapshot();
    return {
      ...{ steps, warnings, vertices: worn.pieces.length, openings: openingsOf(worn) },
      crossings: crossings + (await cloth.countIntersections()),
      area: engine.surfaceArea(worn) / engine.surfaceArea(placed) - 1,
      drop: heightOf(placed) - heightOf(worn),
    };
  } finally {
    cloth.destroy();
  }
}

/** What is wrong with a result of `sewAndWear`, in words. */
export const faultsOf = ({ openings, area, crossings, drop, warnings }, wanted) =>
  [
    openings !== wanted && `It has ${openings} openings, and not ${wanted}.`,
    Math.abs(area) > LIMITS.area && `Its area is off by ${(100 * area).toFixed(1)}%.`,
    crossings > 0 && `It has ${crossings} crossings.`,
    drop > LIMITS.drop && `It has slipped down by ${(100 * drop).toFixed(0)} cm.`,
    ...warnings,
  ].filter(Boolean);
