/** The inside of a task's worker. */
import type { DecoderModule } from 'draco3dgltf';
import { fromBase64 } from '../../src/formats/base64.ts';
import type { Meshopt } from '../../src/formats/gltf/views.ts';
import type { Basis } from '../../src/formats/ktx2.ts';
import type { Context, Decoders } from '../../src/formats/optional/context.ts';
import { startDecoder } from '../../src/formats/optional/decoders.ts';
import type { TaskMessage, Tasks } from '../../src/formats/optional/task.ts';
import { describeError } from '../../src/scene/errors.ts';

interface Emscripten<Module> {
  create(options: { wasmBinary: Uint8Array }): Promise<Module>;
  wasm: string;
}

const starterOf = <Module>(script?: Emscripten<Module>) =>
  script && (() => script.create({ wasmBinary: fromBase64(script.wasm) }));

/** What the decoders' scripts define, if they ran before this one. */
const { basis, draco, meshopt } = globalThis as {
  basis?: Emscripten<Basis>;
  draco?: Emscripten<DecoderModule>;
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
    basis: () => started('basis', starterOf(basis)),
    draco: () => started('draco', starterOf(draco)),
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
