import { toLocal } from '../geometry/pose.ts';
import { castRay } from '../geometry/ray.ts';
import {
  addScaled,
  distance,
  dot,
  normalize,
  pointAt,
  subtract,
  type Vector,
} from '../geometry/vector.ts';
import type { SafeState } from '../safety/tangles.ts';
import type { Pair, Projection } from '../scene/viewing.ts';
import { Drag } from '../state/drag.ts';
import type { Simulation } from './simulation.ts';

/** The first of `vertices` for which `measure` is least, if it is ever below `limit`. */
function least(vertices: number[], measure: (i: number) => number, limit = Infinity) {
  let best: number | undefined;
  for (const i of vertices) {
    const value = measure(i);
    if (value < limit) [best, limit] = [i, value];
  }
  return best;
}

/** The free, loaded vertex that is seen at `place`, or else within `reach` picture heights of it. */
function pick(
  simulation: Simulation,
  state: SafeState,
  camera: Projection,
  place: Pair,
  reach: number,
) {
  const { colliders, settings, world } = simulation;
  const { positions, indices, poses } = state;
  const { eye } = camera;
  const way = normalize(subtract(camera.unproject([...place, 0.5]), eye));
  const ahead = addScaled(eye, way, 1);
  const wall = Math.min(
    ...colliders.shapes.map(({ surface }, c) =>
      settings.colliders[c].invisible
        ? Infinity
        : castRay(surface, toLocal(poses[c], eye), toLocal(poses[c], ahead)).along,
    ),
  );
  const isFree = (i: number) => world.pins.owners[i] === 0;
  const free = [...world.pins.owners.keys()].filter(isFree);
  const { along, triangle } = castRay(state, eye, ahead);
  if (along < wall) {
    const fromHit = (i: number) => distance(pointAt(positions, i), addScaled(eye, way, along));
    return least(pointAt(indices, triangle).filter(isFree), fromHit) ?? least(free, fromHit);
  }
  const aside = (i: number) => {
    const to = subtract(pointAt(positions, i), eye);
    const depth = dot(to, way);
    const hidden = depth <= 0 || (depth > wall && reach < Infinity);
    return hidden ? Infinity : distance(to, addScaled([0, 0, 0], way, depth)) / depth;
  };
  return least(free, aside, 2 * camera.slope * reach);
}

/** Lets the user drag one simulation's cloth, across the picture and at the depth where it was taken. */
export class DragControls {
  #held?: { drag: Drag; camera: Projection; start: Vector; wanted: Vector };
  /** Counts releases, so that a grab that is overtaken by one takes nothing. */
  #releases = 0;

  constructor(private readonly simulation: Simulation) {}

  get holding(): boolean {
    return this.#held !== undefined;
  }

  /** Resolves to whether there was cloth to take. */
  async grab(camera: Projection, place: Pair, reach: number): Promise<boolean> {
    const { simulation } = this;
    this.release();
    const releases = this.#releases;
    const state = await simulation.readSafeState();
    const vertex = pick(simulation, state, camera, place, reach);
    if (vertex === undefined || releases !== this.#releases) return false;
    const { cloth } = simulation.gpuCloth;
    const { fabric } = simulation.settings.pieces[cloth.pieceOf[vertex]];
    const drag = new Drag(cloth, vertex, state.positions, fabric.stretchLimit);
    const wanted = pointAt(state.positions, vertex);
    this.#held = { drag, camera, start: camera.project(wanted), wanted };
    simulation.world.hold(drag);
    return true;
  }

  /** `by` is the whole way since the grab. */
  drag(by: Pair): void {
    if (!this.#held) return;
    const { drag, camera, start } = this.#held;
    this.#held.wanted = camera.unproject(addScaled(start, [...by, 0], 1));
    drag.aim(this.#held.wanted, this.simulation.world.floor);
  }

  release(): void {
    this.#releases++;
    if (this.#held) this.simulation.world.hold(undefined);
    this.#held = undefined;
  }

  /** Aims anew, from where the steps that have been submitted leave the cloth. */
  async follow(): Promise<void> {
    const held = this.#held;
    if (!held) return;
    const { gpuCloth, world } = this.simulation;
    held.drag.feel(await gpuCloth.readPositions());
    held.drag.aim(held.wanted, world.floor);
  }
}
