/** Work whose code is not in the main script, and is loaded when a file or an export needs it. */
import type { ErrorDetail, WarningDetail } from '../../scene/errors.ts';
import type { Bytes } from '../reading.ts';
import type { Context, Decoders, Listeners } from './context.ts';
import type * as gltf from './gltf.ts';
import type * as obj from './obj.ts';
import type * as pictures from './pictures.ts';
import type * as prepare from './prepare.ts';
import type * as sewing from './sewing.ts';

/** The tasks in each script. Each takes plain data and a `Context`, and gives plain data. */
export interface Scripts {
  gltf: typeof gltf;
  obj: typeof obj;
  pictures: typeof pictures;
  prepare: typeof prepare;
  sewing: typeof sewing;
}

export type ScriptName = keyof Scripts | keyof Decoders;

export type Tasks = Record<string, (input: never, context: Context) => Promise<unknown>>;

type InputOf<Task> = Task extends (input: infer Input, context: Context) => unknown ? Input : never;
type OutputOf<Task> = Task extends (...all: never[]) => Promise<infer Output> ? Output : never;

export type RunTask = <Script extends keyof Scripts, Name extends keyof Scripts[Script] & string>(
  script: Script,
  name: Name,
  input: InputOf<Scripts[Script][Name]>,
  listeners: Listeners,
) => Promise<OutputOf<Scripts[Script][Name]>>;

/** What the page does for its worker. */
export interface PageServices {
  /** The text of a script. Only the page knows where the package is. */
  loadScript(name: ScriptName): Promise<string>;
  rasterize(svg: Bytes): Promise<ImageBitmap>;
}

/** What a task's worker says. With `needs`, it asks to be started again with that script. */
export type TaskMessage =
  | { progress: number }
  | { warning: WarningDetail }
  | { needs: ScriptName }
  | { value: unknown }
  | { error: ErrorDetail };
