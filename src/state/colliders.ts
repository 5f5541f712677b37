import { ColliderLayout, COLLIDERS, PoseLayout } from '../generated/shaders.ts';
import {
  poseBetween,
  quaternionOf,
  travelBetween,
  rotationBetween,
  type Pose,
} from '../geometry/pose.ts';
import { pointAt, subtract } from '../geometry/vector.ts';
import { readBuffer } from '../gpu/memory.ts';
import { offsetOf, StructArray } from '../gpu/struct.ts';
import type { ColliderShape } from '../mesh/collider-shape.ts';
import type { Warn } from '../scene/errors.ts';
import type { ColliderSettings, PieceSettings } from '../scene/scene.ts';
import { Timelines } from '../scene/timelines.ts';
import { Body, type Stance } from './body.ts';
import type { GpuCloth } from './gpu-cloth.ts';
import type { Forest } from './forest.ts';

const NO_TURN = quaternionOf([0, 0, 0]);
/** Where a pose's position starts, in words. Its rotation comes first. */
const POSITION = offsetOf(PoseLayout, 'position') / 4;

/** The scene's colliders on the GPU. Their poses are relative to the cloth's origin. */
export class Colliders {
  readonly buffers: Readonly<Record<'colliders' | 'forest', GPUBuffer>>;
  /** For each, how deep inside it the most deeply buried vertex is. */
  burials: readonly number[] = [];
  readonly bodies: readonly Body[];
  readonly #trees: number[][];
  #settings: readonly ColliderSettings[] = [];
  /** Where they were to be after the last time step. */
  #lastGoals: Pose[] = [];

  constructor(
    private readonly cloth: GpuCloth,
    readonly shapes: readonly ColliderShape[],
    { forest, trees }: Forest,
    private readonly timelines = new Timelines(),
    warn: Warn = () => {},
  ) {
    const { memory } = cloth;
    this.#trees = trees;
    this.bodies = shapes.map((shape) => new Body(shape, warn));
    this.buffers = {
      colliders: memory.uniform('colliders', COLLIDERS * ColliderLayout.size),
      forest: memory.storage('collider triangles', forest),
    };
  }

  /** Where the page wants them. */
  get goals(): Pose[] {
    return this.#settings.map((settings) => {
      const { keyframes } = settings;
      const { rotation, position } = keyframes ? this.timelines.placementOf(keyframes) : settings;
      return {
        rotation: quaternionOf(rotation),
        position: subtract(position, this.cloth.cloth.origin),
      };
    });
  }

  /** Whether some body's animation is under way. */
  get isMoving(): boolean {
    return this.bodies.some((body) => body.isMoving(this.timelines.areHeld));
  }

  /** The one that the page calls `name`. */
  bodyNamed(name?: string): Body | undefined {
    return this.bodies.find((_, c) => name !== undefined && this.#settings[c].name === name);
  }

  /** The pins of `pieces` may follow them. */
  configure(settings: readonly ColliderSettings[], pieces: readonly PieceSettings[] = []): void {
    this.#settings = settings;
    const followed = pieces.flatMap(({ pins }) => pins.map(({ follow }) => this.bodyNamed(follow)));
    this.bodies.forEach((body, c) => body.configure(settings[c], followed.includes(body)));
  }

  /** Takes note that they have been loaded at `poses`, and as some have been saved. */
  restart(poses: readonly Pose[], saved: readonly (Stance | undefined)[] = []): void {
    this.bodies.forEach((body, c) => body.restart(poses[c], saved[c]));
    this.#lastGoals = this.goals.map((goal, c) => (this.bodies[c].deforms ? poses[c] : goal));
    this.#send(poses, this.#lastGoals);
  }

  /** Has the next time step take them a `share` of their way, or along their lists. Returns how far a rigid one is to go, at most. */
  advance(share: number, seconds = 0): number {
    const wanted = this.goals.map((goal, c) => {
      const body = this.bodies[c];
      const last = body.deforms ? body.stance.placement : this.#lastGoals[c];
      const placement = poseBetween(last, goal, this.#settings[c].keyframes ? 1 : share);
      body.advance(placement, seconds, share, this.timelines.areHeld);
      // The skin of one that deforms has its placement in it.
      return body.deforms ? this.#lastGoals[c] : placement;
    });
    return this.#send(wanted, wanted);
  }

  #send(goals: readonly Pose[], wanted: Pose[]): number {
    const table = new StructArray(ColliderLayout, goals.length);
    let travel = 0;
    this.shapes.forEach(({ box, size, core, isBall }, c) => {
      const last = this.#lastGoals[c];
      const { deforms, give } = this.bodies[c];
      travel = Math.max(travel, travelBetween(last, wanted[c], size));
      table.set(c, {
        ...box,
        goal: this.pack(goals[c], c),
        spin: isBall ? rotationBetween(last.rotation, wanted[c].rotation) : NO_TURN,
        radius: core?.radius ?? 0,
        size,
        tree: deforms ? [0, 0] : this.#trees[c],
        give: deforms ? give : 0,
        friction: this.#settings[c].friction,
        burial: this.burials[c] ?? 0,
      });
    });
    this.#lastGoals = wanted;
    this.cloth.memory.device.queue.writeBuffer(this.buffers.colliders, 0, table.bytes);
    return travel;
  }

  /** Where they are after all work submitted so far. */
  async readPoses(): Promise<Pose[]> {
    if (this.shapes.length === 0) return [];
    const bytes = await readBuffer(this.cloth.memory.device, this.cloth.buffers.poses);
    return this.shapes.map((_, c) => {
      const words = Float64Array.from(new Float32Array(bytes, c * PoseLayout.size, POSITION + 3));
      return { rotation: words.slice(0, 4), position: pointAt(words.subarray(POSITION), 0) };
    });
  }

  /** The words of collider `c`'s `Pose`. */
  pack({ rotation, position }: Pose, c: number): Float64Array {
    const words = new Float64Array(POSITION + 3);
    words.set(this.shapes[c].isBall ? NO_TURN : rotation);
    words.set(position, POSITION);
    return words;
  }
}
