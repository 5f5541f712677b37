/** Starts the engine on the short form of a scene that experiments and tests write. It runs in Node and in the tests' browser. */
import * as checkout from '../build/engine.js';

export const G = 9.81;
export const LEVEL = [-90, 0, 0];

export const side = (name) => ({ kind: 'side', side: name, text: name });
export const corner = (...sides) => ({ kind: 'corner', sides, text: sides.join('-') });
export const box = (from, to) => ({ kind: 'box', from, to, text: 'box' });

/** The arguments of the selectors that have any. */
const ARGUMENTS = { box: ({ from, to }) => [...from, ...to], vertices: ({ indices }) => indices };

function selectorText(selector) {
  const { kind, side, sides } = selector;
  return side ?? sides?.join('-') ?? `${kind}(${ARGUMENTS[kind](selector).join(' ')})`;
}

/** A fabric has its stretch limit as a ratio, and a description as a share. */
const limitOf = (ratio) => (ratio === Infinity ? 'none' : ratio && ratio - 1);

/** The short form as a description. Its meshes are in metres, and are simulated as they are. */
function describe({ CleanMesh }, { pieces, colliders = [], remesh = true, ...settings }) {
  return {
    ...{ ...settings, units: 'm', remesh: remesh ? 'auto' : 'off' },
    pieces: pieces.map(({ mesh, edge, fabric, pins = [], ...piece }) => ({
      ...{ ...piece, ...fabric, stretchLimit: limitOf(fabric?.stretchLimit) },
      ...(mesh
        ? { src: new CleanMesh(mesh), edgeLength: 'source' }
        : { shape: piece.src ? undefined : 'sheet', edgeLength: edge }),
      pins: pins
        .filter(({ at }) => at.length > 0)
        .map((pin) => ({ ...pin, at: pin.at.map(selectorText).join() })),
    })),
    colliders: colliders.map(({ mesh, kind, ...collider }) => ({
      ...collider,
      ...(mesh ? { src: new CleanMesh(mesh) } : { shape: kind }),
    })),
  };
}

/**
 * A piece has a `mesh`, or an `edge` with a `src` or the `size` of a sheet, and may have a transform, a `fabric`
 * that overrides cotton, a `thickness` and `pins`. A collider has a `mesh`, a `src`, or a `kind` and a `size`.
 * All else is a setting. The description may be changed between steps, and a value that the engine
 * would ignore throws. The options are those of `Simulation.open`, and `engine`, which may be the
 * module of another commit. The cloth sleeps only if it is given `maySleep`.
 */
export async function startScene(device, description, options = {}) {
  const { engine = checkout, warn, ...overrides } = { maySleep: false, ...options };
  const current = () => {
    const full = describe(engine, description);
    const { complaints } = engine.readDescription(full);
    if (complaints.length > 0) throw new Error(complaints.join('\n'));
    return full;
  };
  const warnings = [];
  const onWarning = (warning) => {
    // Input that intersects shows in `simulation.tangles`.
    if (warning.code === 'intersections') return;
    warnings.push(warning);
    warn?.(warning);
  };
  const cloth = await engine.RunningCloth.create(device, current(), { onWarning }, overrides);
  const simulation = engine.RunningCloth.simulationOf(cloth);
  const scene = {
    ...description,
    simulation,
    warnings,
    /** The most crossings in any state that was judged. */
    crossings: 0,
    points: async () => pointsOf((await simulation.snapshot()).positions),
    /** Applies the changes that have been made to the description. */
    update: () => cloth.update(current()),
    /** `before(time)` is called ahead of each step, with the time at which that will end. */
    async run(seconds, { before, after, judge = false } = {}) {
      const { timestep } = simulation.settings;
      for (let n = Math.round(seconds / timestep); n > 0; n--) {
        before?.(simulation.time + timestep);
        await scene.update();
        // Unlike `cloth.step()`, this lets the statistics add up until they are taken.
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
