/** The inside of a task's worker. */
import type { DecoderModule } from 'draco3dgltf';
import { fromBase64 } from '../../src/formats/base64.ts';
import type { Decoders } from '../../src/formats/gltf/accessors.ts';
import type { Meshopt } from '../../src/formats/gltf/views.ts';
import type { Context } from '../../src/formats/optional/context.ts';
import { startDecoder } from '../../src/formats/optional/decoders.ts';
import type { TaskMessage, Tasks } from '../../src/formats/optional/task.ts';
import { describeError } from '../../src/scene/errors.ts';

/** What the decoders' scripts define, if they ran before this one. */
const { draco, meshopt } = globalThis as {
  draco?: { create(options: { wasmBinary: Uint8Array }): Promise<DecoderModule>; wasm: string };
  meshopt?: { MeshoptDecoder: Meshopt };
};

const say = (message: TaskMessage) => postMessage(message);

async function started<Decoder>(name: keyof Decoders, start?: () => Promise<Decoder>) {
  if (!start) return new Promise<never>(() => say({ needs: name }));
  return startDecoder(name, start);
}

const context: Context = {
  signal: new AbortController().signal,
  warn: (warning) => say({ warning }),
  progress: (progress) => say({ progress }),
  decoders: {
    draco: () =>
      started('draco', draco && (() => draco.create({ wasmBinary: fromBase64(draco.wasm) }))),
    meshopt: () =>
      started(
        'meshopt',
        meshopt && (() => meshopt.MeshoptDecoder.ready.then(() => meshopt.MeshoptDecoder)),
      ),
  },
};

export function serve(tasks: Tasks): void {
  onmessage = async ({ data }: MessageEvent<{ name: string; input: never }>) => {
    try {
      say({ value: await tasks[data.name](data.input, context) });
    } catch (cause) {
      say({ error: describeError(cause) });
    }
  };
}
