/** Runs one peer on one scene, and sends its parent the figures so far after every step. */
import { countIntersections, DEFAULT_SETTINGS, FABRICS } from '../../build/engine.js';
import { Inspector, sum, timingOf } from './figures.mjs';
import { SCENES } from './scenes.mjs';

/** Steps of a throw-away run, in which the JavaScript engine optimises the peer's code. */
const WARM_UP = { steps: 30, scale: 0.15 };
/** Seconds of counting a peer's intersections, over those for which it may step. */
const COUNTING = 0.1;

const { name, scale, steps, wall, setUp } = JSON.parse(process.argv[2]);
const { timestep, gravity } = DEFAULT_SETTINGS;
const send = (message) => new Promise((resolve) => process.send(message, resolve));
const meshAt = (scale) => SCENES[name].describe({ scale }).pieces[0].mesh;

const times = [];
const inspector = new Inspector(COUNTING * wall);
const figures = () => times.length > 0 && { ...timingOf([times], timestep), ...inspector.findings };

/** Returns what ended the run early, if the peer did. */
async function run() {
  const { load } = await import(`./${setUp.library}.mjs`);
  const create = await load({ ...setUp, timestep, gravity, fabric: FABRICS.cotton });
  const rehearsal = create(meshAt(scale * WARM_UP.scale));
  for (let n = 0; n < WARM_UP.steps; n++) rehearsal.step();
  rehearsal.destroy();

  const { positions: restPositions, indices } = meshAt(scale);
  const cloth = create({ positions: restPositions, indices });
  let surface, ending;
  const look = () => inspector.look(times.length, surface, () => countIntersections(surface));
  while (times.length < steps && sum(times) < 1000 * wall) {
    const began = performance.now();
    cloth.step();
    const ms = performance.now() - began;
    const positions = cloth.positions();
    if (!positions.every(Number.isFinite)) {
      ending = 'NaN';
      break;
    }
    surface = { positions, restPositions, indices };
    if (Inspector.isDue(times.push(ms))) await look();
    await send(figures());
  }
  if (!Inspector.isDue(times.length)) await look();
  return ending;
}

const ending = await run().catch((error) =>
  /\bOOM\b/.test(error.message) ? 'out of memory' : `threw ${error.message}`,
);
await send({ ...figures(), ending });
process.exit(0);
