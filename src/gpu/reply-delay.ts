/** Milliseconds under which a reply is as quick as any, so that no more are timed. */
const PROMPT = 5;
const MOST_PROBES = 3;

const delays = new WeakMap<GPUDevice, Promise<number>>();

async function measure(device: GPUDevice): Promise<number> {
  const probe = async () => {
    const began = performance.now();
    device.queue.submit([device.createCommandEncoder().finish()]);
    await device.queue.onSubmittedWorkDone();
    return performance.now() - began;
  };
  // The first comes at any point between two of the browser's looks, so it may be early.
  await probe();
  let least = Infinity;
  for (let n = 0; n < MOST_PROBES && least > PROMPT; n++) least = Math.min(least, await probe());
  return least;
}

/**
 * How many milliseconds a reply takes when the GPU has nothing to do. Firefox looks for finished work only
 * ten times a second. It is measured once, and nothing else should be submitted until it resolves.
 */
export function replyDelayOf(device: GPUDevice): Promise<number> {
  const delay = delays.get(device) ?? measure(device);
  delays.set(device, delay);
  return delay;
}
