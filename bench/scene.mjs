/** Builds a simulation from a short description. It runs in Node and in the tests' browser. */
import * as checkout from '../build/engine.js';

export const G = 9.81;
export const LEVEL = [-90, 0, 0];
const NONE = [0, 0, 0];

export const side = (name) => ({ kind: 'side', side: name, text: name });
export const corner = (...sides) => ({ kind: 'corner', sides, text: sides.join('-') });
export const box = (from, to) => ({ kind: 'box', from, to, text: 'box' });

const settingsOf = (engine, { pieces, colliders = [], ...rest }) => ({
  ...engine.DEFAULT_SETTINGS,
  ...rest,
  pieces: pieces.map(({ fabric, thickness = 'auto', pins = [] }) => ({
    thickness,
    fabric: { ...engine.FABRICS.cotton, ...fabric },
    pins: pins.map((pin) => ({ rotation: NONE, offset: NONE, ...pin })),
  })),
  colliders: colliders.map(
    ({ position = NONE, rotation = NONE, friction = engine.COLLIDER_FRICTION }) => {
      return { position, rotation, friction, invisible: false };
    },
  ),
});

/**
 * A piece has a `mesh`, or the `size` and `edge` of a sheet, and may have a transform, a `fabric`
 * that overrides cotton, a `thickness` and `pins`. A collider has a `mesh`, or a `kind` and a `size`. All else is
 * a setting. The description may be changed between steps. The options are those of
 * `Simulation.create`, and `engine`, which may be the module of another commit.
 */
export async function startScene(device, description, { engine = checkout, ...options } = {}) {
  const { pieces, colliders = [] } = description;
  const cloth = engine.prepareCloth(
    pieces.map(({ mesh, size, edge, position = NONE, rotation = NONE, scale = [1, 1, 1] }) => ({
      mesh: mesh ?? engine.makeSheet(size, edge),
      transform: { position, rotation, scale },
    })),
  );
  const shapes = colliders.map(({ mesh, scale = [1, 1, 1], ...solid }) =>
    mesh ? engine.meshShape(mesh, scale) : engine.solidShape(solid, scale),
  );
  const warnings = [];
  const settings = settingsOf(engine, description);
  const simulation = await engine.Simulation.create(device, cloth, settings, {
    shapes,
    warn: (warning) => warnings.push(warning),
    ...options,
  });
  const scene = {
    ...description,
    simulation,
    warnings,
    /** The most crossings in any state that was judged. */
    crossings: 0,
    points: async () => pointsOf((await simulation.snapshot()).positions),
    /** `before(time)` is called ahead of each step, with the time at which that will end. */
    async run(seconds, { before, after, judge = false } = {}) {
      const { timestep } = simulation.settings;
      for (let n = Math.round(seconds / timestep); n > 0; n--) {
        before?.(simulation.time + timestep);
        simulation.configure(settingsOf(engine, description));
        await simulation.advance();
        if (judge)
          scene.crossings = Math.max(scene.crossings, await simulation.countIntersections());
        await after?.(await scene.points(), simulation.time);
      }
      return scene.points();
    },
  };
  return scene;
}

export const pointsOf = (triples) =>
  Array.from({ length: triples.length / 3 }, (_, i) => [...triples.subarray(3 * i, 3 * i + 3)]);

export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
export const most = (values) => values.reduce((a, b) => Math.max(a, b));
export const least = (values) => values.reduce((a, b) => Math.min(a, b));
export const centreOf = (points) => [0, 1, 2].map((k) => mean(points.map((point) => point[k])));
export const distance = (a, b) => Math.hypot(...a.map((x, k) => x - b[k]));
export const movesOf = (before, after) => after.map((point, i) => distance(point, before[i]));
