/** Measures each peer in a process of its own, where it has a fresh heap and may crash or hang. */
import { fork } from 'node:child_process';
import { BULLET } from './targets.mjs';

const SET_UPS = {
  [BULLET.few]: { library: 'bullet', clusters: 256 },
  [BULLET.many]: { library: 'bullet', clusters: 1024 },
  Jolt: { library: 'jolt' },
  'Jolt, on every core': { library: 'jolt', threads: true },
};
const ASM = { [`${BULLET.few}, asm.js`]: { ...SET_UPS[BULLET.few], asm: true } };
/** A peer is stopped once it has said nothing for this long. */
const SILENCE_MS = 300_000;

/** `job` has the scene's `name` and `scale`, the `steps` to take, and the `wall` seconds for them. */
export function measurePeer(setUp, job) {
  const script = new URL('peer-process.mjs', import.meta.url);
  const child = fork(script, [JSON.stringify({ ...job, setUp })], { stdio: 'ignore' });
  const stop = () => child.kill('SIGKILL');
  const watchdog = setTimeout(stop, SILENCE_MS);
  process.once('exit', stop);
  let latest = {};
  child.on('message', (message) => {
    latest = message;
    watchdog.refresh();
  });
  return new Promise((resolve) => {
    child.on('close', (status) => {
      clearTimeout(watchdog);
      process.off('exit', stop);
      const ending =
        latest.ending ?? (status === 0 ? undefined : child.killed ? 'hung' : 'crashed');
      resolve(latest.steps ? { ...latest, ending } : { error: `${ending} before its first step` });
    });
  });
}

/** A function for each peer, by its name. */
export function peersOf({ asm }) {
  const setUps = Object.entries({ ...SET_UPS, ...(asm && ASM) });
  return Object.fromEntries(
    setUps.map(([name, setUp]) => [name, (job) => measurePeer(setUp, job)]),
  );
}
