import * as gpu from '../generated/shaders.ts';
import { joined } from '../gpu/joined.ts';
import { kernelsOf, type Compilable } from '../gpu/kernel.ts';
import type { Features, Needed } from '../gpu/needs.ts';
import type { Recorder } from '../gpu/recorder.ts';
import { padVectors, StructArray } from '../gpu/struct.ts';
import type { Colliders } from '../state/colliders.ts';
import type { GpuCloth, SafeStateWriter } from '../state/gpu-cloth.ts';
import { packSkin } from '../state/skin.ts';
import { SafeSkin } from './safe-skin.ts';
import { lowestNodes, ProofStorage, type Lists } from './storage.ts';
import type { Judged, SafeState, Tangles } from './tangles.ts';

const kernelsOn = (device: GPUDevice) => ({
  search: kernelsOf(device, gpu.safetySearchShader),
  guards: kernelsOf(device, gpu.safetyGuardsShader),
  colliders: kernelsOf(device, gpu.safetyColliderGuardsShader),
  certificate: kernelsOf(device, gpu.safetyCertificateShader),
  commit: kernelsOf(device, gpu.safetyCommitShader),
});

/** Makes the candidates the ends of the paths, and guards those paths. `stage` names it for a profiler. */
export type Examine = (stage: string) => void;

/**
 * The only writer of the safe state. It takes candidates, which may be anything, and moves the
 * cloth as far towards them as it can prove. `docs/method.md` has the proof.
 */
export class Safety {
  /** Where the cloth is exempt from the promise, because it came in crossing something. */
  tangles!: Tangles;
  /** Once some collider has deformed. */
  skin?: SafeSkin;
  readonly #kernels;
  readonly #storage: ProofStorage;
  readonly #writer: SafeStateWriter;
  readonly #buffers;
  /** Whether the latest certificate is about the mesh as it is now. */
  #isCertified = false;
  #moves = 0;

  static needs(device: GPUDevice, { hasColliders, hasSkin, remeshes }: Features): Needed {
    const { search, guards, colliders, certificate, commit } = kernelsOn(device);
    const always = [search, guards, certificate, hasColliders ? colliders : {}];
    return {
      always: [
        ...always.flatMap<Compilable>(Object.values),
        commit.commit,
        ...(hasSkin ? SafeSkin.needs(device) : []),
      ],
      rarely: remeshes ? [commit.admitMerges, commit.admitSplits] : [],
    };
  }

  constructor(
    private readonly cloth: GpuCloth,
    private readonly colliders: Colliders,
  ) {
    this.#kernels = kernelsOn(cloth.memory.device);
    this.#writer = cloth.takeWriter();
    this.#storage = new ProofStorage(cloth);
    this.#buffers = joined(() => [
      this.#storage.buffers(),
      colliders.buffers,
      this.#writer.buffers(),
    ]);
  }

  /** The buffers in which others propose, and their read-only view of what has been listed. */
  get shared() {
    return this.#storage.shared();
  }

  /** A full list rejects the move, so its size decides only whether the cloth gets on. */
  get lists(): Lists {
    return this.#storage;
  }

  /** Makes a state that has been judged the safe one, on the mesh that the cloth has been restarted with. What intersects in it is exempt. */
  load({ state, tangles }: Judged): void {
    const { memory } = this.cloth;
    const { newPositions, newPoses } = this.#writer.buffers();
    this.tangles = tangles;
    memory.device.queue.writeBuffer(newPositions, 0, padVectors(state.positions));
    const packed = new StructArray(gpu.PoseLayout, state.poses.length);
    state.poses.forEach((pose, c) => packed.set(c, { rotation: this.colliders.pack(pose, c) }));
    memory.device.queue.writeBuffer(newPoses, 0, packed.bytes);
    this.#exemptTangles();
    this.#isCertified = false;
    this.skin?.clear();
  }

  /** From now on collider `c` deforms, from these `positions`. Cloth that was buried in it is pinched instead. */
  loadSkin(c: number, positions: ArrayLike<number>): SafeSkin {
    this.skin ??= new SafeSkin(this.cloth, packSkin(this.colliders.shapes), this.#buffers);
    this.skin.load(c, positions);
    this.tangles.release(c);
    this.#exemptTangles();
    return this.skin;
  }

  /** One collision step. `improve` may change the candidates, and have them examined as often as it likes. */
  move(recorder: Recorder, improve: (examine: Examine) => void): void {
    const { guards, certificate, commit } = this.#kernels;
    const { vertices } = this.cloth.slots;
    const buffers = this.#buffers();
    let examinations = 0;
    this.search(recorder);
    improve((stage) => {
      recorder.stage(stage);
      recorder.run(guards.measure, buffers, vertices, examinations);
      recorder.run(guards.guard, buffers, vertices, examinations++);
    });
    recorder.stage('certificate');
    recorder.run(certificate.certify, buffers, vertices);
    recorder.run(commit.commit, buffers, vertices);
    this.#isCertified = true;
    this.#moves++;
  }

  /** Lists the pairs and guards of a collision step, and moves nothing. */
  search(recorder: Recorder): void {
    const { search, guards, colliders } = this.#kernels;
    const { vertices, triangles } = this.cloth.slots;
    const buffers = this.#buffers();
    const isForced = Number(!this.#isCertified);
    this.#isCertified = false;
    recorder.stage('neighbour search');
    recorder.run(search.fitLeaves, buffers, vertices, isForced);
    recorder.run(search.fitLowest, buffers, lowestNodes(vertices), isForced);
    recorder.runGroups(search.open, buffers, 1, gpu.ISLANDS, isForced);
    recorder.run(search.search, buffers, vertices);
    recorder.stage('guards');
    recorder.run(guards.guard, buffers, vertices);
    if (this.colliders.shapes.length === 0) return;
    recorder.stage('fences');
    recorder.run(colliders.guardColliders, buffers, triangles);
  }

  /** Withdraws the proposed merges and splits that could break the promise, and places the new vertices. */
  admitEdits(recorder: Recorder, proposeSplits: () => void): void {
    if (!this.#isCertified) throw new Error('The mesh can change only after a collision step.');
    const { admitMerges, admitSplits } = this.#kernels.commit;
    recorder.run(admitMerges, this.#buffers(), this.cloth.slots.spare);
    proposeSplits();
    recorder.run(admitSplits, this.#buffers(), this.cloth.slots.triangles);
    this.#isCertified = false;
  }

  /** The safe state after all work submitted so far. */
  async read(): Promise<SafeState> {
    const [surface, poses] = await Promise.all([
      this.cloth.readSurface(),
      this.colliders.readPoses(),
    ]);
    return { ...surface, poses };
  }

  /** Moves the exemptions with their tangles, and ends those that are free. Calls may not overlap. */
  async followTangles(): Promise<SafeState> {
    const moves = this.#moves;
    const state = await this.read();
    this.tangles.follow(state, this.#moves !== moves);
    this.#exemptTangles();
    return state;
  }

  #exemptTangles(): void {
    this.#writer.setExemptions(this.tangles.self.flags, this.tangles.buriedMasks);
    this.colliders.burials = this.tangles.depths;
  }
}
