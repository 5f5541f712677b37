/** The joints and morph targets of the vertices that `assemble` gives, in the same order. */
import { mat4d } from 'wgpu-matrix';
import type { Matrix } from '../../geometry/matrix.ts';
import { pointAt } from '../../geometry/vector.ts';
import type { Rig, Terms } from '../../mesh/rig.ts';
import { once } from '../once.ts';
import type { AccessorOf } from './accessors.ts';
import { fault } from './container.ts';
import { sizeOf, type Part } from './plan.ts';
import { bindsOf, influencesOf, instancesOf, valuesOf } from './pose.ts';
import type { readSkeleton } from './skeleton.ts';

export const accessorsOfTargets = ({ primitive: { targets = [] } }: Part): number[] =>
  targets.flatMap(({ POSITION }) => POSITION ?? []);

class TermList {
  readonly #starts = [0];
  readonly #numbers: number[] = [];
  readonly #values: number[] = [];

  add(number: number, ...values: number[]): void {
    this.#numbers.push(number);
    this.#values.push(...values);
  }

  endVertex(): void {
    this.#starts.push(this.#numbers.length);
  }

  get terms(): Terms {
    const [starts, numbers] = [this.#starts, this.#numbers].map((list) => Uint32Array.from(list));
    return { starts, numbers, values: Float32Array.from(this.#values) };
  }
}

/** `accessorOf` has the accessors of the parts, and `targetOf` those of all their morph targets. */
export function assembleRig(
  parts: readonly Part[],
  { skeleton, weights }: ReturnType<typeof readSkeleton>,
  accessorOf: AccessorOf,
  targetOf: AccessorOf,
): Rig {
  const joints: Rig['joints'] = [];
  const addJoint = (node: number, bind: Matrix = mat4d.identity()) =>
    joints.push({ node, bind }) - 1;
  const points: number[] = [];
  const [influences, morphs] = [new TermList(), new TermList()];
  const ofSkins = new Map<unknown, number[]>();

  for (const part of parts.filter(({ twin }) => !twin)) {
    const { node, skin, label, primitive, attributes } = part;
    const { copies, vertices } = sizeOf(part, (n) => accessorOf(n).getCount());
    const stored = valuesOf(accessorOf(attributes.POSITION), 3, vertices, `POSITION of ${label}`);
    const offsets = (primitive.targets ?? []).map(({ POSITION: n }) =>
      n === undefined ? [] : valuesOf(targetOf(n), 3, vertices, `morph targets of ${label}`),
    );
    if (!offsets.every((all) => all.every(Number.isFinite))) {
      throw fault(`has an offset that is not a number in the morph targets of ${label}`);
    }
    if (skin && !ofSkins.has(skin.nodes)) {
      const binds = bindsOf(part, skin, accessorOf);
      ofSkins.set(
        skin.nodes,
        skin.nodes.map((joint, j) => addJoint(joint, binds[j])),
      );
    }
    const skinned = skin && influencesOf(part, skin, accessorOf);
    const instanceOf = instancesOf(part, copies, accessorOf);
    const ownJoint = once((copy: number) => addJoint(node, skin ? undefined : instanceOf(copy)));
    for (let n = 0; n < copies * vertices; n++) {
      const i = n % vertices;
      const own = skinned?.(i) ?? [];
      points.push(...pointAt(stored, i));
      for (const [joint, weight] of own) influences.add(ofSkins.get(skin?.nodes)![joint], weight);
      if (own.length === 0) influences.add(ownJoint(Math.floor(n / vertices)), 1);
      offsets.forEach((all, t) => {
        if (pointAt(all, i).some(Boolean)) morphs.add(weights[node].at + t, ...pointAt(all, i));
      });
      for (const list of [influences, morphs]) list.endVertex();
    }
  }
  return {
    ...{ skeleton, joints, frame: mat4d.identity(), points: Float64Array.from(points) },
    ...{ influences: influences.terms, morphs: morphs.terms },
  };
}
