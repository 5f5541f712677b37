/** Builds the engine of another commit, and keeps it in `build/commits`. */
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { INSTALL, satisfies } from '../../scripts/packages.mjs';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const CACHE = join(ROOT, 'build', 'commits');
/** A commit that lacks the first has only the second, which also builds the package and is slower. */
const BUILD_SCRIPTS = ['scripts/build-engine.mjs', 'scripts/build.mjs'];

/** Throws if the program cannot be started, and with all that it printed if it fails. */
function run(program, args, options) {
  const { error, status, stdout, stderr } = spawnSync(program, args, {
    cwd: ROOT,
    encoding: 'utf8',
    maxBuffer: Infinity,
    ...options,
  });
  if (error?.code === 'ENOENT')
    throw new Error(`--against needs ${program}, which is not on PATH.`);
  if (error) throw error;
  if (status === 0) return stdout.trim();
  const output = `${stdout}${stderr}`.trim();
  throw Object.assign(new Error(`${[program, ...args].join(' ')} failed:\n${output}`), { status });
}

/** The full `hash` and the short `name` of the commit that git knows as `revision`. */
export function findCommit(revision) {
  try {
    const args = ['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`];
    const hash = run('git', args);
    return { hash, name: hash.slice(0, 7) };
  } catch (cause) {
    // Git ends with 128 for its other failures, such as that of having no repository.
    if (cause.status !== 1) throw cause;
    const isShallow = run('git', ['rev-parse', '--is-shallow-repository']) === 'true';
    const hint = isShallow ? ' This clone is shallow: try `git fetch --unshallow`.' : '';
    throw new Error(`There is no commit "${revision}".${hint}`, { cause });
  }
}

/** Builds the commit in the empty `folder`, and returns the path of its engine. */
function buildIn(folder, hash) {
  const inFolder = (path) => join(folder, path);
  run('git', ['archive', '--output', inFolder('source.tar'), hash]);
  run('tar', ['-xf', 'source.tar'], { cwd: folder });
  const script = BUILD_SCRIPTS.find((path) => existsSync(inFolder(path)));
  if (!script) throw new Error(`It has no ${BUILD_SCRIPTS.at(-1)}.`);
  const modules = join(ROOT, 'node_modules');
  if (satisfies(modules, inFolder('package-lock.json'))) {
    symlinkSync(modules, inFolder('node_modules'), 'junction');
  } else {
    run(INSTALL, [], { cwd: folder, shell: true });
  }
  run(process.execPath, [script], { cwd: folder });
  const engine = inFolder('build/engine.js');
  if (!existsSync(engine)) throw new Error('Its build writes no build/engine.js.');
  return engine;
}

/** The module that is `build/engine.js` at a commit. It is a bundle, so nothing else is kept. */
export async function engineOf({ hash, name }) {
  const file = join(CACHE, `${hash}.mjs`);
  if (!existsSync(file)) {
    console.log(`Building ${name}…`);
    mkdirSync(CACHE, { recursive: true });
    const folder = mkdtempSync(join(CACHE, `${name}-`));
    try {
      renameSync(buildIn(folder, hash), file);
    } catch (cause) {
      throw new Error(`Commit ${name} could not be built. ${cause.message}`, { cause });
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  }
  return import(pathToFileURL(file));
}
