import * as gpu from '../generated/shaders.ts';
import type { Pose } from '../geometry/pose.ts';
import { kernelsOf } from '../gpu/kernel.ts';
import type { Features, Needed } from '../gpu/needs.ts';
import type { Recorder } from '../gpu/recorder.ts';
import { StructArray } from '../gpu/struct.ts';
import type { Colliders } from '../state/colliders.ts';
import type { GpuCloth } from '../state/gpu-cloth.ts';
import type { SkinContact } from './skin-contact.ts';
import type { Workspace } from './workspace.ts';

const kernelsOn = (device: GPUDevice) => ({
  ...kernelsOf(device, gpu.contactDriveShader),
  ...kernelsOf(device, gpu.contactUnderVerticesShader),
  ...kernelsOf(device, gpu.contactUnderTrianglesShader),
});

/** Drives the colliders towards their goals, and finds where the cloth will rest on them. */
export class ColliderContacts {
  readonly #kernels;

  static needs(device: GPUDevice, { hasColliders }: Features): Needed {
    return { always: hasColliders ? Object.values(kernelsOn(device)) : [] };
  }

  constructor(
    private readonly cloth: GpuCloth,
    private readonly colliders: Colliders,
    private readonly workspace: Workspace,
  ) {
    this.#kernels = kernelsOn(cloth.memory.device);
  }

  /** After they have been loaded at `poses`. */
  restart(poses: readonly Pose[]): void {
    const drives = new StructArray(gpu.DriveLayout, poses.length);
    poses.forEach((pose, c) => drives.set(c, { intended: this.colliders.pack(pose, c) }));
    this.cloth.memory.device.queue.writeBuffer(this.workspace.buffers().drives, 0, drives.bytes);
  }

  /** Starts a time step: how far each collider is to go, and the solver's contacts with them and with any `skin`. */
  find(recorder: Recorder, skin?: SkinContact): void {
    const { intend, findUnderVertices, findUnderTriangles } = this.#kernels;
    const buffers = this.workspace.buffers();
    recorder.stage('supports');
    recorder.run(intend, buffers, gpu.COLLIDERS);
    if (skin) return skin.find(recorder);
    recorder.run(findUnderVertices, buffers, this.cloth.slots.vertices);
    recorder.run(findUnderTriangles, buffers, this.cloth.slots.triangles);
  }

  /** Ends a time step. */
  measureLag(recorder: Recorder): void {
    recorder.run(this.#kernels.measureLag, this.workspace.buffers(), gpu.COLLIDERS);
  }
}
