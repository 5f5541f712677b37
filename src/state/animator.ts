/** Plays a body's clips, blends from one to the next, and puts the page's own pose on top. */
import { unit } from '../geometry/matrix.ts';
import { mixInto, runOf, sampleClip, type Clip, type Track } from '../mesh/clips.ts';
import { tracksOf, type Posture, type Skeleton } from '../mesh/rig.ts';
import type { Warn } from '../scene/errors.ts';
import type { ColliderSettings } from '../scene/scene.ts';

const BLEND = {
  /** Seconds from the file's pose into a clip, or from clip to clip. With less, arms tear through their sleeves. */
  seconds: 0.5,
  /** Seconds over which a clip that does not close makes up the difference. With less, it jerks at each loop. */
  closing: 0.25,
};

/** A clip that is playing, or with none the pose at rest. */
interface Layer {
  clip?: number;
  /** Seconds of the clip, with all its loops. */
  time: number;
  /** Seconds for which it has been blending in. */
  age: number;
}

/** It is replaced and never changed, so it can be saved as it is. */
export interface Playing {
  /** Each blends in over those before it. */
  layers: readonly Layer[];
  /** Seconds since the start, in which all else blends in over the pose at rest. */
  opening: number;
  posture: Posture;
  /** What the page's pose has set, until that is back in the clip. */
  scripted: readonly Track[];
}

const eased = (share: number) => (share < 1 ? share * share * (3 - 2 * share) : 1);

const listed = (names: readonly string[]): string =>
  names.map((name) => `"${name}"`).join(', ') || 'none';

/** The node of that name. If there is none, a warning lists those that there are. */
export function findJoint(skeleton: Skeleton | undefined, name: string, warn: Warn) {
  const names = skeleton?.nodes.map((node) => node.name) ?? [];
  if (names.includes(name)) return names.indexOf(name);
  const message = `The joint "${name}" is ignored. The collider's file has ${listed(names)}.`;
  return void warn({ code: 'attribute', message });
}

export class Animator {
  playing: Playing;
  #clip?: number;
  #speed = 1;
  #script: (Track & { values: Float64Array })[] = [];
  #isReached = true;
  #animation?: string;
  readonly #joints = new Map<string, number | undefined>();

  /** `closes` picks the channels of a clip that have to run on smoothly from its end to its start. */
  constructor(
    private readonly skeleton: Skeleton,
    private readonly closes: (clip: Clip) => readonly Track[],
    private readonly warn: Warn,
  ) {
    this.playing = this.#atRest();
  }

  /** The one that the page asks for. */
  get clip(): Clip | undefined {
    return this.skeleton.clips[this.#clip ?? -1];
  }

  /** Whether the page asks for anything but the pose at rest. */
  get isAsked(): boolean {
    return this.#clip !== undefined || this.#script.length > 0;
  }

  /** Whether the posture changes by itself. A clip does not run while it `isHeld`. */
  isMoving(isHeld: boolean): boolean {
    const { layers, opening } = this.playing;
    const isBlending =
      layers.length > 1 || layers[0].clip !== this.#clip || opening < BLEND.seconds;
    const duration = this.clip?.duration ?? 0;
    return isBlending || !this.#isReached || (!isHeld && this.#speed * duration !== 0);
  }

  /** A name that is not there gets one warning. */
  configure({ animation, animationSpeed = 1, pose = {} }: ColliderSettings): void {
    if (animation !== this.#animation) this.#clip = this.#findClip(animation);
    this.#speed = animationSpeed;
    this.#script = Object.entries(pose).flatMap(([name, parts]) => {
      if (!this.#joints.has(name))
        this.#joints.set(name, findJoint(this.skeleton, name, this.warn));
      const node = this.#joints.get(name);
      return (['rotation', 'translation'] as const).flatMap((part) =>
        node === undefined || !parts[part]
          ? []
          : {
              ...tracksOf(node)[part],
              values: part === 'rotation' ? unit(parts[part]) : Float64Array.from(parts[part]),
            },
      );
    });
    this.#animation = animation;
  }

  restart(saved?: Playing): void {
    this.playing = saved ?? this.#atRest();
  }

  /** Moves on by so many `seconds`, and a `share` of the way to the page's pose. */
  advance(seconds: number, share: number, isHeld: boolean): Posture {
    const before = this.playing;
    const isNew = before.layers.at(-1)?.clip !== this.#clip;
    const all = [...before.layers, ...(isNew ? [{ clip: this.#clip, time: 0, age: 0 }] : [])].map(
      ({ clip, time, age }) => ({
        clip,
        time: time + (isHeld ? 0 : this.#speed * seconds),
        age: age + seconds,
      }),
    );
    const layers = all.slice(
      Math.max(
        all.findLastIndex(({ age }) => age >= BLEND.seconds),
        0,
      ),
    );
    const [posture, ...above] = layers.map((layer) => this.#sample(layer));
    above.forEach((next, n) => this.#mix(posture, next, eased(layers[n + 1].age / BLEND.seconds)));

    for (const track of this.#script) posture.set(track.values, track.at);
    const scripted = new Map(
      [...before.scripted, ...this.#script].map((track) => [track.at, track]),
    );
    const opening = before.opening + seconds;
    if (opening < BLEND.seconds) {
      this.#mix(posture, this.skeleton.rest, 1 - eased(opening / BLEND.seconds));
    } else if (share < 1) {
      for (const track of scripted.values()) {
        mixInto(runOf(posture, track), runOf(before.posture, track), 1 - share, track.isRotation);
      }
    }
    this.#isReached = share === 1;
    this.playing = {
      layers,
      opening,
      posture,
      scripted: share < 1 ? [...scripted.values()] : this.#script,
    };
    return posture;
  }

  #atRest(): Playing {
    const layers = [{ clip: this.#clip, time: 0, age: BLEND.seconds }];
    const opening = this.isAsked ? 0 : BLEND.seconds;
    return { layers, opening, posture: this.skeleton.rest, scripted: [] };
  }

  #findClip(animation?: string): number | undefined {
    if (animation === undefined) return undefined;
    const names = this.skeleton.clips.map(({ name }) => name);
    if (names.includes(animation)) return names.indexOf(animation);
    if (/^\d+$/.test(animation) && Number(animation) < names.length) return Number(animation);
    const message = `animation="${animation}" is ignored. The collider's file has ${listed(names)}.`;
    return void this.warn({ code: 'attribute', message });
  }

  #sample({ clip: n = -1, time }: Layer): Posture {
    const { clips, rest } = this.skeleton;
    const clip = clips[n];
    if (!clip) return rest.slice();
    const { duration } = clip;
    const loops = duration > 0 ? Math.floor(time / duration) : 0;
    const within = time - loops * duration;
    const posture = sampleClip(clip, within, rest);
    const [entered, left] = loops > 0 ? [0, duration] : [duration, 0];
    const open = 1 - eased(Math.abs(within - entered) / Math.min(BLEND.closing, duration / 2));
    if (loops === 0 || open === 0) return posture;
    const [from, to] = [entered, left].map((at) => sampleClip(clip, at, rest));
    for (const track of this.closes(clip)) {
      const [run, a, b] = [posture, from, to].map((each) => runOf(each, track));
      // A rotation has two quaternions, and only those on one side can be added.
      const [signA, signB] = [a, b].map((each) =>
        track.isRotation && each.reduce((sum, x, k) => sum + x * run[k], 0) < 0 ? -1 : 1,
      );
      run.forEach((value, k) => (run[k] = value + open * (signB * b[k] - signA * a[k])));
      if (track.isRotation) run.set(unit(run));
    }
    return posture;
  }

  #mix(from: Posture, to: Posture, share: number): void {
    const { nodes } = this.skeleton;
    const tracks: Track[] = nodes.flatMap((_, node) => Object.values(tracksOf(node)));
    const weights = {
      node: 0,
      at: tracksOf(nodes.length).translation.at,
      size: from.length,
      isRotation: false,
    };
    for (const track of [...tracks, weights]) {
      mixInto(runOf(from, track), runOf(to, track), share, track.isRotation);
    }
  }
}
