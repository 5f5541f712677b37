/** Runs cloth on a character, and judges every step. */
import * as engine from '../../build/engine.js';
import { centreOf, distance, mean, most, pointsOf } from '../scene.mjs';

/** Seconds that the body gets to go back to its own pose, and the cloth to come out of it. */
const PARTING = 1;

/** Crossings with the first collider, of the triangles that have no pinched corner. */
export async function crossingsOutsidePatches(simulation) {
  const [{ positions, indices }, [skin], pinched] = await Promise.all([
    simulation.readSafeState(),
    simulation.stages.bodies.readSurfaces(),
    simulation.stages.safety.skin.readPinched(),
  ]);
  const isFree = (c) => !(pinched[indices[c]] | pinched[indices[c + 1]] | pinched[indices[c + 2]]);
  const free = indices.filter((_, corner) => isFree(corner - (corner % 3)));
  return engine.countCrossingsBetween({ positions, indices: free }, skin);
}

/** How far the skin that is drawn is from where the clip has it. */
function dentOf({ colliders }, { positions }) {
  const [{ shape, worlds, posture }] = colliders.bodies;
  const posed = pointsOf(engine.posedSurface(shape.rig, worlds, posture));
  return most(pointsOf(positions).map((point, i) => distance(point, posed[i])));
}

/** The middle of each piece, from the middle of the body. */
function seatsOf({ positions, pieces, colliders }) {
  const [points, body] = [pointsOf(positions), centreOf(pointsOf(colliders[0].positions))];
  return [...new Set(pieces)].map((p) =>
    centreOf(points.filter((_, i) => pieces[i] === p)).map((x, k) => x - body[k]),
  );
}

/** The first collider plays its clip for so many `seconds`, and then goes back to its own pose. */
export async function wear(device, description, seconds, onWarning = () => {}) {
  const cloth = await engine.createCloth(device, description, { onWarning });
  try {
    const simulation = engine.RunningCloth.simulationOf(cloth);
    const start = await cloth.snapshot({ colliders: true });
    const rows = [];
    while (simulation.time < seconds) {
      const { pinched, vertices } = await cloth.step();
      const state = await cloth.snapshot({ colliders: true });
      rows.push({
        self: engine.countIntersections(state),
        outside: await crossingsOutsidePatches(simulation),
        area: Math.abs(engine.surfaceArea(state) / engine.surfaceArea(start) - 1),
        dent: dentOf(simulation, state.colliders[0]),
        pinched: pinched / vertices,
      });
    }
    const [body, ...others] = description.colliders;
    await cloth.update({ ...description, colliders: [{ ...body, animation: null }, ...others] });
    const { pinched: left } = await cloth.step(Math.round(PARTING / simulation.settings.timestep));
    const [before, after] = [start, await cloth.snapshot({ colliders: true })].map(seatsOf);
    const all = (name) => rows.map((row) => row[name]);
    return {
      ...{ vertices: cloth.loaded.vertices, left, pinched: mean(all('pinched')) },
      ...Object.fromEntries(
        ['self', 'outside', 'area', 'dent'].map((name) => [name, most(all(name))]),
      ),
      slip: most(after.map((seat, p) => distance(seat, before[p]))),
    };
  } finally {
    cloth.destroy();
  }
}

/** The time of a step on a body that moves, over that on the same body standing rigid. The two take turns. */
export async function costOfMoving(device, description, seconds) {
  const standing = {
    ...description,
    pieces: description.pieces.map(({ pins = [], ...piece }) => ({
      ...piece,
      pins: pins.map(({ at }) => ({ at })),
    })),
    colliders: description.colliders.map((collider) => ({ ...collider, animation: null })),
  };
  const [cloths, times] = [[], [0, 0]];
  for (const each of [description, standing]) {
    cloths.push(await engine.RunningCloth.create(device, each, {}, { maySleep: false }));
    await cloths.at(-1).step(50);
  }
  for (let n = 0; n < seconds / engine.DEFAULT_SETTINGS.timestep; n++) {
    for (const k of n % 2 ? [0, 1] : [1, 0]) times[k] += (await cloths[k].step()).stepMs;
  }
  for (const cloth of cloths) cloth.destroy();
  return times[0] / times[1];
}
