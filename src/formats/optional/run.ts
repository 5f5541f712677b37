/** Runs a task on the spot, as Node does. The element's worker is built with `run-nested.ts` instead. */
import * as gltf from './gltf.ts';
import * as obj from './obj.ts';
import type { Decoders } from '../gltf/accessors.ts';
import type { RunTask, Scripts, Tasks } from './task.ts';

const SCRIPTS: Record<keyof Scripts, Tasks> = { gltf, obj };

/** A name in a variable keeps a package out of the bundle. Draco's finds its WASM beside itself. */
const installed = <Module>(name: string) => import(name) as Promise<Module>;

const decoders: Decoders = {
  async draco() {
    const module = await installed<{ default: typeof import('draco3dgltf') }>('draco3dgltf');
    return module.default.createDecoderModule();
  },
  async meshopt() {
    const module = await installed<typeof import('meshoptimizer/decoder')>('meshoptimizer/decoder');
    await module.MeshoptDecoder.ready;
    return module.MeshoptDecoder;
  },
};

export const runTask: RunTask = async (script, name, input, listeners) =>
  (await SCRIPTS[script][name](input as never, { ...listeners, decoders })) as never;
