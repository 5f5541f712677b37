import { mat4d } from 'wgpu-matrix';
import { decompose, matrixOf, type Matrix } from '../geometry/matrix.ts';
import { travelBetween, type Pose } from '../geometry/pose.ts';
import { distance, pointAt, subtract, type Vector } from '../geometry/vector.ts';
import { sampleClip, type Clip } from '../mesh/clips.ts';
import type { ColliderShape } from '../mesh/collider-shape.ts';
import { isUnder, rootOf, worldsOf, type Posture } from '../mesh/rig.ts';
import type { Warn } from '../scene/errors.ts';
import type { ColliderSettings } from '../scene/scene.ts';
import { Animator, type Playing } from './animator.ts';

const BODY = {
  /** Metres that skin may give way, and the most that this is of the body's diagonal. More shows as a hollow; less pinches cloth. */
  give: 0.02,
  giveOverSize: 0.012,
  /** m/s by which its root's speed may change at once. More whips the cloth; less takes the swing out of a sudden move. */
  jump: 5,
  /** Seconds. Shorter time steps count as this long for that, or else rounding would pass for a jump. */
  instant: 0.01,
  /** How far from its root the cloth is taken to be, over the diagonal, when a turn is measured. */
  reach: 0.15,
  /** The share of its joints' travel that is remembered a time step later. With less, the solver's effort flickers within a stride. */
  memory: 0.98,
};

/** Where a body is. It is replaced and never changed, so it can be saved as it is. */
export interface Stance {
  /** Where it was when the cloth started, which is where the cloth was made to fit it. */
  home: Pose;
  placement: Pose;
  /** Its root's move in the latest time step, in the root's own frame. */
  stride: Matrix;
  /** Once it deforms. */
  playing?: Playing;
}

/** A body's move that takes no time, about the place that its root had. */
export interface Jump {
  from: Pose;
  to: Pose;
}

/** The rigid map that takes `from` to `to`. */
export const moveBetween = (from: Pose, to: Pose): Matrix =>
  mat4d.multiply(matrixOf(to), mat4d.inverse(matrixOf(from)));

/** A collider as pins follow it and as it is posed. One with a rig is rigid until it is animated or followed, and then deforms. */
export class Body {
  stance!: Stance;
  /** The matrix of each node, if it has a rig. */
  worlds: Matrix[] = [];
  /** What it has done before the latest time step. */
  jump?: Jump;
  /** The most metres that a joint has lately gone in a time step. */
  limbs = 0;
  readonly give: number;
  readonly #diagonal: number;
  readonly #animator?: Animator;
  readonly #root?: number;
  #isFollowed = false;
  #isAsked = false;

  constructor(
    readonly shape: ColliderShape,
    private readonly warn: Warn,
  ) {
    const { box, rig } = shape;
    this.#diagonal = distance(box.low, box.high);
    this.give = Math.min(BODY.give, BODY.giveOverSize * this.#diagonal);
    this.#root = rig && rootOf(rig);
    this.#animator = rig && new Animator(rig.skeleton, (clip) => this.#closes(clip), warn);
  }

  get deforms(): boolean {
    return this.stance.playing !== undefined;
  }

  get posture(): Posture {
    return this.stance.playing?.posture ?? this.shape.rig?.skeleton.rest ?? new Float64Array();
  }

  /** How far its clip takes its root from where that is at rest, at some even times. */
  get way(): Vector[] {
    const [clip, { home }] = [this.#animator?.clip, this.stance];
    if (!clip) return [];
    const { position } = this.#rootIn(this.worldsAt(home), home);
    return [0, 0.25, 0.5, 0.75, 1].map((share) =>
      subtract(this.#rootAt(clip, share).position, position),
    );
  }

  isMoving(isHeld: boolean): boolean {
    return this.deforms && (this.#animator?.isMoving(isHeld) ?? false);
  }

  configure(settings: ColliderSettings, isFollowed: boolean): void {
    const isAsked = Boolean(settings.animation ?? Object.keys(settings.pose ?? {}).length);
    if (isAsked && !this.#isAsked && !this.#animator) {
      const message =
        'animation and pose are ignored on a collider with no clips or skin. They need a glTF file that has some.';
      this.warn({ code: 'attribute', message });
    }
    [this.#isAsked, this.#isFollowed] = [isAsked, isFollowed];
    this.#animator?.configure(settings);
  }

  /** It starts at `pose`, or as it was `saved`. */
  restart(pose: Pose, saved?: Stance): void {
    this.#animator?.restart(saved?.playing);
    this.stance = saved ?? { home: pose, placement: pose, stride: mat4d.identity() };
    this.worlds = this.worldsAt(this.stance.placement, this.posture);
    this.jump = undefined;
    this.limbs = 0;
  }

  /** Takes it to `placement` in a time step of so many `seconds`, in which it goes a `share` of the way to the page's pose. */
  advance(placement: Pose, seconds: number, share: number, isHeld: boolean): void {
    const animator = this.#animator;
    if (!animator || !(this.deforms || animator.isAsked || this.#isFollowed)) {
      this.stance = { ...this.stance, placement };
      return;
    }
    const before = this.worlds;
    const from = this.#rootIn(before, this.stance.placement);
    this.worlds = this.worldsAt(placement, animator.advance(seconds, share, isHeld));
    const reached = this.#rootIn(this.worlds, placement);
    // A jump is all of the root's move but what it would have made in any case.
    const to = decompose(mat4d.multiply(matrixOf(reached), mat4d.inverse(this.stance.stride)));
    const most = BODY.jump * Math.max(seconds, BODY.instant);
    this.jump = [reached, to].every((end) => this.#travel(from, end) > most)
      ? { from, to }
      : undefined;
    const stride = mat4d.multiply(
      mat4d.inverse(matrixOf(this.jump?.to ?? from)),
      matrixOf(reached),
    );
    this.stance = { ...this.stance, placement, stride, playing: animator.playing };
    const originOf = (world: Matrix) => pointAt(world.subarray(12), 0);
    const joints = this.jump ? [] : (this.shape.rig?.joints ?? []);
    this.limbs = joints.reduce(
      (most, { node }) =>
        Math.max(most, distance(originOf(before[node]), originOf(this.worlds[node]))),
      BODY.memory * this.limbs,
    );
  }

  worldsAt(placement: Pose, posture?: Posture): Matrix[] {
    const { rig } = this.shape;
    if (!rig) return [];
    const frame = mat4d.multiply(matrixOf(placement), rig.frame);
    return worldsOf(rig.skeleton, posture ?? rig.skeleton.rest, frame);
  }

  #rootIn(worlds: readonly Matrix[], placement: Pose): Pose {
    return this.#root === undefined ? placement : decompose(worlds[this.#root]);
  }

  #travel(from: Pose, to: Pose): number {
    return travelBetween(from, to, BODY.reach * this.#diagonal);
  }

  #rootAt(clip: Clip, share: number): Pose {
    const { home } = this.stance;
    const posture = sampleClip(clip, share * clip.duration, this.shape.rig!.skeleton.rest);
    return this.#rootIn(this.worldsAt(home, posture), home);
  }

  /** A clip with root motion jumps back, so only what is under its root has to close. */
  #closes(clip: Clip) {
    const [{ rig }, root] = [this.shape, this.#root];
    if (!rig || root === undefined) return clip.channels;
    const [start, end] = [0, 1].map((share) => this.#rootAt(clip, share));
    const jumps = this.#travel(start, end) > 2 * BODY.jump * BODY.instant;
    return clip.channels.filter(({ node }) => !jumps || isUnder(rig.skeleton, node, root));
  }
}
