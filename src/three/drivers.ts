/** Turns the objects that drive pins and colliders into the values of a plain description. */
import {
  Euler,
  MathUtils,
  Matrix4,
  Quaternion,
  Vector3,
  type Object3D,
  type SkinnedMesh,
} from 'three';
import type { SceneDescription } from '../engine/api.ts';
import type { Simulation } from '../engine/simulation.ts';
import { toText } from '../scene/attributes.ts';
import { same } from '../scene/scene.ts';
import { selectors } from '../scene/selectors.ts';
import type { DrivenCollider, DrivenPin, ThreeDescription } from './api.ts';

function placementOf(matrix: Matrix4) {
  const [position, turn] = [new Vector3(), new Quaternion()];
  matrix.decompose(position, turn, new Vector3());
  const { x, y, z } = new Euler().setFromQuaternion(turn, 'ZYX');
  return { position: position.toArray(), rotation: [x, y, z].map(MathUtils.radToDeg) };
}

/** The loader of three.js takes some signs out of a bone's name, and keeps the file's own in `userData`. */
const poseOf = ({ skeleton }: SkinnedMesh) =>
  Object.fromEntries(
    skeleton.bones.map(({ name, userData, quaternion, position }) => [
      (userData.name as string | undefined) ?? name,
      { rotation: quaternion.toArray(), translation: position.toArray() },
    ]),
  );

export class Drivers {
  /** Where each object of a pin was when it was first seen, inverted. */
  readonly #starts = new WeakMap<Object3D, Matrix4>();

  /** `frame` has the coordinates of the description. */
  constructor(private readonly frame: Object3D) {}

  static areIn({ pins = [], pieces = [], colliders = [] }: ThreeDescription): boolean {
    const all: DrivenCollider[] = [
      ...pins,
      ...pieces.flatMap((piece) => piece.pins ?? []),
      ...colliders,
    ];
    return all.some(({ object, skinnedMesh }) => object ?? skinnedMesh);
  }

  /** As the objects are now. A pin turns about its middle, which is known once there is a `simulation`. */
  resolve(description: ThreeDescription, simulation?: Simulation): SceneDescription {
    if (!Drivers.areIn(description)) return description;
    const first = Number(Boolean(description.src ?? description.shape));
    const pinsOf = (pins: readonly DrivenPin[] | undefined, piece: number) =>
      pins?.map(({ object, ...pin }) =>
        object ? { ...pin, ...this.#moveOf(object, centreOf(pin, piece, simulation)) } : pin,
      );
    return {
      ...description,
      pins: pinsOf(description.pins, 0),
      pieces: description.pieces?.map((piece, p) => ({
        ...piece,
        pins: pinsOf(piece.pins, first + p),
      })),
      colliders: description.colliders?.map(({ object, skinnedMesh, ...collider }) => ({
        ...collider,
        ...(object && placementOf(this.#matrixOf(object))),
        ...(skinnedMesh && { pose: poseOf(skinnedMesh) }),
      })),
    };
  }

  #matrixOf(object: Object3D): Matrix4 {
    for (const each of [object, this.frame]) each.updateWorldMatrix(true, false);
    return this.frame.matrixWorld.clone().invert().multiply(object.matrixWorld);
  }

  #moveOf(object: Object3D, centre: Vector3) {
    const now = this.#matrixOf(object);
    if (!this.#starts.has(object)) this.#starts.set(object, now.clone().invert());
    const move = now.multiply(this.#starts.get(object)!);
    return {
      offset: centre.clone().applyMatrix4(move).sub(centre).toArray(),
      rotation: placementOf(move).rotation,
    };
  }
}

function centreOf({ at }: DrivenPin, piece: number, simulation?: Simulation): Vector3 {
  const wanted = selectors(toText(at) ?? '');
  const hold = simulation?.world.pins.holds.find(
    (each) => each.piece === piece && same(each.at, wanted),
  );
  if (!hold || !simulation) return new Vector3();
  return new Vector3(...hold.centre).add(new Vector3(...simulation.gpuCloth.cloth.origin));
}
