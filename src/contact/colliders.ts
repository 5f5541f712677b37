import {
  ColliderLayout,
  COLLIDERS,
  collidersDriveShader,
  collidersUnderTrianglesShader,
  collidersUnderVerticesShader,
  PlacementLayout,
  PoseLayout,
} from '../generated/shaders.ts';
import { quaternionOf, travelBetween, rotationBetween, type Pose } from '../geometry/pose.ts';
import { pointAt, subtract } from '../geometry/vector.ts';
import { compile } from '../gpu/kernel.ts';
import { readBuffer } from '../gpu/memory.ts';
import type { Recorder } from '../gpu/recorder.ts';
import { StructArray } from '../gpu/struct.ts';
import type { ColliderShape } from '../mesh/collider-shape.ts';
import { ClothError } from '../scene/errors.ts';
import type { ColliderSettings } from '../scene/scene.ts';
import type { GpuCloth } from '../state/gpu-cloth.ts';
import { packForest } from './forest.ts';

const shaders = {
  drive: collidersDriveShader,
  vertices: collidersUnderVerticesShader,
  triangles: collidersUnderTrianglesShader,
};
type Kernels = Awaited<ReturnType<typeof compile<typeof shaders>>>;

const NO_TURN = quaternionOf([0, 0, 0]);
/** Where a pose's position starts, in words. Its rotation comes first. */
const POSITION = PoseLayout.fields.position.offset / 4;

/** The scene's colliders on the GPU. Their poses are relative to the cloth's origin. */
export class Colliders {
  readonly buffers: Readonly<Record<'colliders' | 'placements' | 'forest', GPUBuffer>>;
  /** For each, how deep inside it the most deeply buried vertex is. */
  burials: readonly number[] = [];
  readonly #trees: number[][];
  #settings: readonly ColliderSettings[] = [];
  /** Where the page wanted them in the last time step. */
  #lastGoals: Pose[] = [];

  static async create(cloth: GpuCloth, shapes: readonly ColliderShape[]): Promise<Colliders> {
    if (shapes.length > COLLIDERS) {
      throw new ClothError(
        'too-large',
        `A scene holds ${COLLIDERS} colliders, not ${shapes.length}. One mesh may have many parts.`,
      );
    }
    const kernels = shapes.length > 0 ? await compile(cloth.memory.device, shaders) : undefined;
    return new Colliders(cloth, shapes, kernels);
  }

  private constructor(
    private readonly cloth: GpuCloth,
    readonly shapes: readonly ColliderShape[],
    private readonly kernels: Kernels | undefined,
  ) {
    const { forest, trees } = packForest(shapes);
    const { memory } = cloth;
    this.#trees = trees;
    this.buffers = {
      colliders: memory.uniform('colliders', COLLIDERS * ColliderLayout.size),
      placements: memory.storage('placements', COLLIDERS * PlacementLayout.size),
      forest: memory.storage('collider triangles', forest),
    };
  }

  /** Where the page wants them. */
  get goals(): Pose[] {
    return this.#settings.map(({ rotation, position }) => ({
      rotation: quaternionOf(rotation),
      position: subtract(position, this.cloth.cloth.origin),
    }));
  }

  configure(settings: readonly ColliderSettings[]): void {
    this.#settings = settings;
  }

  /** Puts them at `poses`. That is a new start, and not a move. */
  restart(poses: readonly Pose[]): void {
    const placements = new StructArray(PlacementLayout, poses.length);
    poses.forEach((pose, c) => {
      placements.set(c, { pose: this.#pack(pose, c), intended: this.#pack(pose, c) });
    });
    this.cloth.memory.device.queue.writeBuffer(this.buffers.placements, 0, placements.bytes);
    this.#lastGoals = this.goals;
    this.sendGoals(poses);
  }

  /** Sets the goals of the next time step. Returns how far one has moved since the last, at most. */
  sendGoals(goals: readonly Pose[] = this.goals): number {
    const wanted = this.goals;
    const table = new StructArray(ColliderLayout, goals.length);
    let travel = 0;
    this.shapes.forEach(({ box, size, core, isBall }, c) => {
      const last = this.#lastGoals[c];
      travel = Math.max(travel, travelBetween(last, wanted[c], size));
      table.set(c, {
        ...box,
        goal: this.#pack(goals[c], c),
        spin: isBall ? rotationBetween(last.rotation, wanted[c].rotation) : NO_TURN,
        radius: core?.radius ?? 0,
        size,
        tree: this.#trees[c],
        friction: this.#settings[c].friction,
        burial: this.burials[c] ?? 0,
      });
    });
    this.#lastGoals = wanted;
    this.cloth.memory.device.queue.writeBuffer(this.buffers.colliders, 0, table.bytes);
    return travel;
  }

  /** Starts a time step: how far each is to go, and where the cloth will rest on them. */
  beginStep(recorder: Recorder, buffers: StepBuffers): void {
    if (!this.kernels) return;
    const { drive, vertices, triangles } = this.kernels;
    recorder.stage('supports');
    recorder.run(drive.intend, buffers, COLLIDERS);
    recorder.run(vertices.supportVertices, buffers, this.cloth.slots.vertices);
    recorder.run(triangles.supportTriangles, buffers, this.cloth.slots.triangles);
  }

  endStep(recorder: Recorder, buffers: StepBuffers): void {
    if (this.kernels) recorder.run(this.kernels.drive.review, buffers, COLLIDERS);
  }

  /** Where they are after all work submitted so far. */
  async readPoses(): Promise<Pose[]> {
    if (this.shapes.length === 0) return [];
    const bytes = await readBuffer(this.cloth.memory.device, this.buffers.placements);
    return this.shapes.map((_, c) => {
      const offset = c * PlacementLayout.size + PlacementLayout.fields.pose.offset;
      const words = Float64Array.from(new Float32Array(bytes, offset, POSITION + 3));
      return { rotation: words.slice(0, 4), position: pointAt(words.subarray(POSITION), 0) };
    });
  }

  #pack({ rotation, position }: Pose, c: number): Float64Array {
    const words = new Float64Array(POSITION + 3);
    words.set(this.shapes[c].isBall ? NO_TURN : rotation);
    words.set(position, POSITION);
    return words;
  }
}

type StepBuffers = GpuCloth['buffers'] & Colliders['buffers'] & { readonly control: GPUBuffer };
