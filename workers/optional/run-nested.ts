/**
 * Runs a task in a worker of its own. That can be ended at any moment, takes its memory with it, and
 * holds up no simulation.
 */
import { wrap, type Remote } from 'comlink';
import type { Listeners } from '../../src/formats/optional/context.ts';
import type {
  PageServices,
  RunTask,
  ScriptName,
  TaskMessage,
} from '../../src/formats/optional/task.ts';
import { ClothError, messageOf } from '../../src/scene/errors.ts';
import { describeWorkerError, startWorker } from '../../src/scene/script.ts';

let page: Remote<PageServices>;

// The page's first message, which is not for Comlink.
addEventListener(
  'message',
  (event) => {
    event.stopImmediatePropagation();
    page = wrap(event.ports[0]);
  },
  { once: true },
);

async function run(scripts: ScriptName[], task: object, listeners: Listeners): Promise<unknown> {
  const { signal, warn, progress } = listeners;
  const sources = scripts.map((name) =>
    page.loadScript(name).catch((cause: unknown) => {
      const message = `Could not load cloth-sim-${name}.js, which belongs beside cloth-sim.js`;
      throw new ClothError('fetch', `${message}: ${messageOf(cause)}`);
    }),
  );
  const texts = await Promise.all(sources);
  signal.throwIfAborted();
  const worker = startWorker('cloth-sim file', texts);
  let abort = () => {};
  const last = await new Promise<TaskMessage>((resolve) => {
    signal.addEventListener('abort', (abort = () => resolve({ value: undefined })));
    worker.onerror = (event) => {
      event.preventDefault();
      resolve({ error: describeWorkerError(event) });
    };
    worker.onmessage = ({ data }: MessageEvent<TaskMessage>) => {
      if ('progress' in data) progress(data.progress);
      else if ('warning' in data) warn(data.warning);
      else resolve(data);
    };
    worker.postMessage(task);
  }).finally(() => {
    worker.terminate();
    signal.removeEventListener('abort', abort);
  });
  signal.throwIfAborted();
  if ('error' in last) throw new ClothError(last.error.code, last.error.message);
  // A worker could only add a script to itself under a CSP that allows "script-src blob:".
  if ('needs' in last) return run([last.needs, ...scripts], task, listeners);
  return 'value' in last && last.value;
}

export const runTask: RunTask = (script, name, input, listeners) =>
  run([script], { name, input }, listeners) as Promise<never>;

export const rasterize: PageServices['rasterize'] = (svg) => page.rasterize(svg);
