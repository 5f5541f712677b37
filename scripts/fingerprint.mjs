/** Lets the build skip what it has done before. Deleting `build` makes it forget. */
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const CACHE = 'build/cache';

/** The files that are, or are under, `paths`. */
export const filesIn = (...paths) =>
  paths.flatMap((path) => {
    if (!existsSync(path)) return [];
    if (!statSync(path).isDirectory()) return [path];
    return filesIn(
      ...readdirSync(path)
        .sort()
        .map((name) => join(path, name)),
    );
  });

/** A hash of the names and contents of some files, and of `text`. */
export function fingerprint(paths, text = '') {
  const hash = createHash('sha256').update(text);
  for (const file of filesIn(...paths)) hash.update(`\0${file}\0`).update(readFileSync(file));
  return hash.digest('hex');
}

/** What was last stored as `name`, if it was stored with this `key`. */
export function recall(name, key) {
  const file = join(CACHE, encodeURIComponent(name));
  const text = existsSync(file) ? readFileSync(file, 'utf8') : '';
  return text.startsWith(key) ? text.slice(key.length) : undefined;
}

export function store(name, key, text) {
  mkdirSync(CACHE, { recursive: true });
  writeFileSync(join(CACHE, encodeURIComponent(name)), key + text);
}

/** Runs `action`, unless neither its inputs nor its outputs have changed since it last did. */
export async function ifChanged(name, { inputs, outputs, options }, action) {
  const key = fingerprint([...inputs, 'scripts', 'package-lock.json'], options);
  if (recall(name, key) === fingerprint(outputs())) return;
  await action();
  store(name, key, fingerprint(outputs()));
}
