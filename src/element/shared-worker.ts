/** The one worker that serves every element of the page. It ends when the last element leaves. */
import { ClothError } from '../scene/errors.ts';
import { describeWorkerError } from '../scene/script.ts';
import { startSimulator } from './simulator.ts';

const elements = new Set<Element>();
let running: ReturnType<typeof start> | undefined;

function stop(): void {
  running?.worker.terminate();
  running = undefined;
}

function start() {
  const worker = startSimulator();
  const started = new Promise<void>((resolve, reject) => {
    worker.onerror = (event) => {
      event.preventDefault();
      if (running?.worker === worker) stop();
      const { code, message } = describeWorkerError(event);
      reject(new ClothError(code, message));
    };
    worker.onmessage = () => {
      // From here on, an uncaught error is left to the console and takes no element down.
      worker.onerror = null;
      resolve();
    };
  });
  return { worker, started };
}

/** Without `navigator.gpu` it is `startSimulator` that throws. */
async function checkAdapter(): Promise<void> {
  if (
    navigator.gpu &&
    !(await navigator.gpu.requestAdapter({ featureLevel: 'compatibility' }).catch(() => null))
  ) {
    throw new ClothError('no-webgpu', 'WebGPU found no graphics adapter that it may use.');
  }
}

/** Counts an element as on the page. One that replaces another thereby keeps the compiled shaders. */
export function enter(element: Element): void {
  elements.add(element);
}

export function leave(element: Element): void {
  elements.delete(element);
  if (elements.size === 0) stop();
}

/** Has the worker answer on `port`. It rejects if there can be no worker. */
export async function serve(port: MessagePort): Promise<void> {
  if (!running) await checkAdapter();
  if (elements.size === 0) return;
  running ??= start();
  running.worker.postMessage(null, [port]);
  await running.started;
}
