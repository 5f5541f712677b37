import * as gpu from '../generated/shaders.ts';
import type { Pose } from '../geometry/pose.ts';
import { compile } from '../gpu/kernel.ts';
import type { Recorder } from '../gpu/recorder.ts';
import { StructArray } from '../gpu/struct.ts';
import type { Colliders } from '../state/colliders.ts';
import type { GpuCloth } from '../state/gpu-cloth.ts';
import type { Workspace } from './workspace.ts';

const shaders = {
  drive: gpu.contactDriveShader,
  vertices: gpu.contactUnderVerticesShader,
  triangles: gpu.contactUnderTrianglesShader,
};
type Kernels = Awaited<ReturnType<typeof compile<typeof shaders>>>;

/** Drives the colliders towards their goals, and finds where the cloth will rest on them. */
export class ColliderContacts {
  /** A scene with no colliders needs none. */
  static async create(cloth: GpuCloth, colliders: Colliders, workspace: Workspace) {
    if (colliders.shapes.length === 0) return undefined;
    const kernels = await compile(cloth.memory.device, shaders);
    return new ColliderContacts(kernels, cloth, colliders, workspace);
  }

  private constructor(
    private readonly kernels: Kernels,
    private readonly cloth: GpuCloth,
    private readonly colliders: Colliders,
    private readonly workspace: Workspace,
  ) {}

  /** After they have been loaded at `poses`. */
  restart(poses: readonly Pose[]): void {
    const drives = new StructArray(gpu.DriveLayout, poses.length);
    poses.forEach((pose, c) => drives.set(c, { intended: this.colliders.pack(pose, c) }));
    this.cloth.memory.device.queue.writeBuffer(this.workspace.buffers().drives, 0, drives.bytes);
  }

  /** Starts a time step: how far each collider is to go, and the solver's contacts with them. */
  find(recorder: Recorder): void {
    const { drive, vertices, triangles } = this.kernels;
    const buffers = this.workspace.buffers();
    recorder.stage('supports');
    recorder.run(drive.intend, buffers, gpu.COLLIDERS);
    recorder.run(vertices.findUnderVertices, buffers, this.cloth.slots.vertices);
    recorder.run(triangles.findUnderTriangles, buffers, this.cloth.slots.triangles);
  }

  /** Ends a time step. */
  measureLag(recorder: Recorder): void {
    recorder.run(this.kernels.drive.measureLag, this.workspace.buffers(), gpu.COLLIDERS);
  }
}
