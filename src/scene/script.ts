/** Browsers start no worker from another origin, so scripts travel as text and start from a `blob:`. */
import { ClothError, messageOf, type ErrorDetail } from './errors.ts';

interface Policy {
  createScriptURL(url: string): string;
}

let policy: Policy | undefined;

/** Under Trusted Types a worker's address must come from a policy. This one is never handed out. */
function trusted(url: string): string {
  const { trustedTypes } = globalThis as {
    trustedTypes?: { createPolicy(name: string, rules: Policy): Policy };
  };
  try {
    policy ??= trustedTypes?.createPolicy('cloth-sim', { createScriptURL: (own) => own });
  } catch {
    // The page allows no policy of that name. If it also demands one, the worker will say so.
  }
  return policy?.createScriptURL(url) ?? url;
}

/** Runs `sources`, one after another, in a new worker. It works on a page and in a worker. */
export function startWorker(name: string, sources: readonly string[]): Worker {
  const url = URL.createObjectURL(new Blob([sources.join(';\n')], { type: 'text/javascript' }));
  try {
    return new Worker(trusted(url), { name });
  } catch (cause) {
    const hint =
      cause instanceof TypeError
        ? ' A Content Security Policy must allow "trusted-types cloth-sim".'
        : '';
    throw new ClothError('worker', `The worker could not start: ${messageOf(cause)}${hint}`);
  } finally {
    URL.revokeObjectURL(url);
  }
}

/** What a worker's `error` event means. A policy's refusal arrives as one with no message. */
export const describeWorkerError = ({ message }: ErrorEvent): ErrorDetail => ({
  code: 'worker',
  message: message
    ? `The worker failed: ${message}`
    : 'The worker was blocked. A Content Security Policy must allow "worker-src blob:".',
});
