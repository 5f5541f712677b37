/** `cloth-sim/engine`. `scripts/contract` derives its types from what is exported here. */
import { requestDevice as openDevice } from '../gpu/device.ts';
import { ClothError } from '../scene/errors.ts';
import type { Cloth, ClothOptions, SceneDescription } from './api.ts';
import { RunningCloth } from './running-cloth.ts';

export type { ErrorDetail, WarningDetail } from '../scene/errors.ts';
export type {
  ExportOptions,
  LoadDetail,
  ProgressDetail,
  Snapshot,
  SnapshotOptions,
  Statistics,
} from '../scene/reports.ts';
export type {
  Cloth,
  ClothOptions,
  ColliderDescription,
  MeshData,
  PanelDescription,
  PieceDescription,
  PinDescription,
  SceneDescription,
} from './api.ts';

/** Node's `webgpu` package crashes the process if its `GPU` is collected before a device of it. */
const owners = new WeakMap<GPUDevice, GPU>();

/**
 * A device with buffers as large as its adapter allows. `gpu` is `navigator.gpu`, or in Node what the
 * `webgpu` package's `create([])` gives. It rejects with `no-webgpu` if there is none to be had.
 */
export async function requestDevice(gpu: GPU | undefined): Promise<GPUDevice> {
  if (typeof gpu?.requestAdapter !== 'function') {
    throw new ClothError(
      'no-webgpu',
      'There is no WebGPU. A browser has it as navigator.gpu, on pages served over HTTPS or from ' +
        'localhost. In Node, pass what create([]) of the "webgpu" package gives.',
    );
  }
  const device = await openDevice(gpu);
  owners.set(device, gpu);
  return device;
}

/** Loads a scene on a device. It rejects with an error that has `code` and `message`. */
export function createCloth(
  device: GPUDevice,
  description: SceneDescription,
  options?: ClothOptions,
): Promise<Cloth> {
  return RunningCloth.create(device, description, options);
}
