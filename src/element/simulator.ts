import source from 'worker-source';
import { ClothError } from '../scene/errors.ts';
import { startWorker } from '../scene/script.ts';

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
  return startWorker('cloth-sim', [source]);
}
