import { expose } from 'comlink';
import source from 'worker-source';
import type { PageServices, ScriptName } from '../formats/optional/task.ts';
import { rasterize } from '../formats/svg.ts';
import { ClothError } from '../scene/errors.ts';
import { startWorker } from '../scene/script.ts';

/** Written out, so that a page's bundler finds them. */
const OPTIONAL: Record<ScriptName, () => Promise<{ default: string }>> = {
  gltf: () => import('optional-source/gltf'),
  obj: () => import('optional-source/obj'),
  pictures: () => import('optional-source/pictures'),
  prepare: () => import('optional-source/prepare'),
  sewing: () => import('optional-source/sewing'),
  basis: () => import('optional-source/basis'),
  draco: () => import('optional-source/draco'),
  meshopt: () => import('optional-source/meshopt'),
};

/** Starts the worker that simulates and draws. Without WebGPU it throws, and starts none. */
export function startSimulator(): Worker {
  if (!('gpu' in navigator) || !navigator.gpu) {
    throw new ClothError(
      'no-webgpu',
      isSecureContext
        ? 'This browser does not support WebGPU, or has it turned off.'
        : 'WebGPU is only available on pages served over HTTPS or from localhost.',
    );
  }
  const worker = startWorker('cloth-sim', [source]);
  const { port1, port2 } = new MessageChannel();
  const loadScript = async (name: ScriptName) => (await OPTIONAL[name]()).default;
  expose({ loadScript, rasterize } satisfies PageServices, port1);
  worker.postMessage('scripts', [port2]);
  return worker;
}
