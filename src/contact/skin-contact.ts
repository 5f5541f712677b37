import { mat4d } from 'wgpu-matrix';
import * as gpu from '../generated/shaders.ts';
import { decompose, type Matrix } from '../geometry/matrix.ts';
import { poseBetween, rotationBetween } from '../geometry/pose.ts';
import { joined } from '../gpu/joined.ts';
import { kernelsOf } from '../gpu/kernel.ts';
import type { Features, Needed } from '../gpu/needs.ts';
import { Recorder } from '../gpu/recorder.ts';
import { packStruct } from '../gpu/struct.ts';
import { jointsIn, type Posture } from '../mesh/rig.ts';
import type { SafeSkin } from '../safety/safe-skin.ts';
import { moveBetween, type Jump } from '../state/body.ts';
import type { GpuCloth } from '../state/gpu-cloth.ts';
import { JOINT_ROWS } from '../state/skin.ts';
import type { Contact } from './contact.ts';
import { SKIN } from './tuning.ts';

const kernelsOn = (device: GPUDevice) => ({
  ...kernelsOf(device, gpu.contactSkinningShader),
  ...kernelsOf(device, gpu.contactOnSkinShader),
  ...kernelsOf(device, gpu.contactDentsShader),
});

/** A body's nodes and the weights of its morph targets. */
export interface Posed {
  worlds: readonly Matrix[];
  posture: Posture;
}

/** Whether a piece goes along in a jump. */
export type Wearing = 'left' | 'ifNear' | 'worn';

/** Poses the skin, finds where the cloth will rest on it, and has it give way to the cloth. */
export class SkinContact {
  readonly #kernels;
  readonly #buffers;
  readonly #posed = new Map<number, Posed>();

  static needs(device: GPUDevice, { hasSkin }: Features): Needed {
    if (!hasSkin) return { always: [] };
    const rarely = Object.values(kernelsOf(device, gpu.contactJumpShader));
    return { always: Object.values(kernelsOn(device)), rarely };
  }

  constructor(
    private readonly cloth: GpuCloth,
    private readonly safe: SafeSkin,
    private readonly contact: Contact,
  ) {
    const { memory } = cloth;
    const { rigVertices, terms, rows } = safe.layout;
    const sized = cloth.attach(({ vertices, triangles }) => ({
      lookouts: vertices * gpu.LookoutLayout.size,
      denting: 4 * triangles,
    }));
    const own = {
      rigVertices: memory.storage('rig vertices', rigVertices),
      terms: memory.storage('joints and morph targets', terms),
      posture: memory.storage('posture', 16 * rows),
      jump: memory.storage('jump', gpu.JumpLayout.size),
    };
    this.#kernels = kernelsOn(memory.device);
    this.#buffers = joined(() => [contact.workspace.buffers(), sized.buffers, safe.shared(), own]);
  }

  /** Where collider `c` is to be after the next move. */
  pose(c: number, posed: Posed): void {
    const { rig, row, morphs } = this.safe.layout.parts.get(c)!;
    const rows = new Float32Array(4 * (JOINT_ROWS * rig.joints.length + morphs.length));
    jointsIn(rig, posed.worlds).forEach((joint, j) =>
      rows.set(mat4d.transpose(joint).subarray(0, 4 * JOINT_ROWS), 4 * JOINT_ROWS * j),
    );
    morphs.forEach((at, m) => (rows[4 * (JOINT_ROWS * rig.joints.length + m)] = posed.posture[at]));
    this.cloth.memory.device.queue.writeBuffer(this.#buffers().posture, 16 * row, rows);
    this.#posed.set(c, posed);
  }

  /** Starts a time step, with the solver's contacts on all colliders. */
  find(recorder: Recorder): void {
    const { lookOut, findUnderVerticesOnSkin, findUnderTrianglesOnSkin } = this.#kernels;
    const { vertices, triangles } = this.cloth.slots;
    this.#open(recorder, false);
    recorder.stage('supports');
    recorder.run(lookOut, this.#buffers(), vertices);
    recorder.run(findUnderVerticesOnSkin, this.#buffers(), vertices);
    recorder.run(findUnderTrianglesOnSkin, this.#buffers(), triangles);
  }

  /** After the collision steps of a time step. */
  giveWay(recorder: Recorder): void {
    this.#close(recorder, SKIN.dentRounds);
    recorder.run(this.#kernels.countPinched, this.#buffers(), this.cloth.slots.vertices);
  }

  /** Submits the moves that take collider `c` and its cloth through a jump, and returns their dispatches. */
  jump(c: number, { from, to }: Jump, pieces: readonly Wearing[]): number {
    const { device } = this.cloth.memory;
    const { findWorn, startJump, endJump } = kernelsOf(device, gpu.contactJumpShader);
    const [buffers, { vertices }] = [this.#buffers(), this.cloth.slots];
    const { worlds, posture } = this.#posed.get(c)!;
    const turn =
      2 * Math.acos(Math.min(Math.abs(rotationBetween(from.rotation, to.rotation)[3]), 1));
    const count = Math.max(Math.ceil(turn / SKIN.jumpTurn), 1);
    const codes = pieces.map(
      (piece) => ({ left: gpu.LEFT, ifNear: gpu.IF_NEAR, worn: gpu.WORN })[piece],
    );
    device.queue.writeBuffer(
      buffers.jump,
      0,
      packStruct(gpu.JumpLayout, { collider: c, pieces: codes }),
    );
    const recorder = new Recorder(device);
    // At rest, since a walk over moving boxes would find all that is along the way.
    this.#open(recorder, true);
    recorder.run(findWorn, buffers, vertices);
    recorder.submit();
    for (let n = 1; n <= count; n++) {
      const [last, next] = [n - 1, n].map((k) => poseBetween(from, to, k / count));
      const { rotation, position } = decompose(moveBetween(last, next));
      device.queue.writeBuffer(buffers.jump, 0, Float32Array.of(...rotation, ...position));
      const sofar = moveBetween(from, next);
      this.pose(c, { worlds: worlds.map((world) => mat4d.multiply(sofar, world)), posture });
      this.#open(recorder, true);
      recorder.run(startJump, buffers, vertices);
      this.contact.followRigidly(recorder);
      recorder.run(endJump, buffers, vertices);
      this.#close(recorder, 1);
      recorder.submit();
    }
    return recorder.dispatches;
  }

  #open(recorder: Recorder, keepsDents: boolean): void {
    recorder.stage('skinning');
    recorder.run(
      this.#kernels.poseSkin,
      this.#buffers(),
      this.safe.layout.vertexCount,
      Number(keepsDents),
    );
    this.safe.open(recorder);
  }

  #close(recorder: Recorder, rounds: number): void {
    const { findDents, applyDents } = this.#kernels;
    recorder.stage('dents');
    for (let round = 0; round < rounds; round++) {
      recorder.run(findDents, this.#buffers(), this.cloth.slots.triangles, round);
      recorder.run(applyDents, this.#buffers(), this.safe.layout.vertexCount);
    }
    recorder.stage('fences');
    this.safe.close(recorder);
  }
}
