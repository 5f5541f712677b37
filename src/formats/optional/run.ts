/** Runs a task on the spot, as the engine does. The element's worker is built with `run-nested.ts` instead. */
import type { Decoders } from './context.ts';
import { startDecoder } from './decoders.ts';
import type { RunTask, Scripts, Tasks } from './task.ts';

export { rasterize } from '../svg.ts';

const SCRIPTS: Record<keyof Scripts, () => Promise<Tasks>> = {
  gltf: () => import('./gltf.ts'),
  obj: () => import('./obj.ts'),
  pictures: () => import('./pictures.ts'),
  prepare: () => import('./prepare.ts'),
  sewing: () => import('./sewing.ts'),
};

const decoders: Decoders = {
  async basis() {
    const { default: create } = await import('three/addons/libs/basis/basis_transcoder.js');
    return startDecoder('basis', create);
  },
  async draco() {
    const { default: draco } = await import('draco3dgltf');
    return startDecoder('draco', () => draco.createDecoderModule());
  },
  async meshopt() {
    const { MeshoptDecoder } = await import('meshoptimizer/decoder');
    return startDecoder('meshopt', () => MeshoptDecoder.ready.then(() => MeshoptDecoder));
  },
};

export const runTask: RunTask = async (script, name, input, listeners) => {
  const tasks = await SCRIPTS[script]();
  return (await tasks[name](input as never, { ...listeners, decoders })) as never;
};
