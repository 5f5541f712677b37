/**
 * Gathers the browser tests on two pages. A page compiles each shader once, which in software takes
 * longer than most tests do.
 */
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';

const FOLDER = 'build/test-pages';

/** Each page has the files that match its patterns, in that order. */
const PAGES = {
  // The first file watches the worker fetch its optional scripts, so no other may come before it.
  element: [/^element\/files\.test\.js$/, /^element\//],
  // These tests of the proof run in Node too. Here they meet another compiler and driver.
  engine: [/\.browser\.test\.js$/, /^safety\/(search|guards|margins)\.test\.js$/],
};

/** Writes a module for each page that imports its test files. Returns their paths. */
export function writeTestPages() {
  const files = readdirSync('test', { recursive: true })
    .map((file) => file.replaceAll('\\', '/'))
    .filter((file) => file.endsWith('.test.js'))
    .sort();
  const matching = (pattern) => {
    const found = files.filter((file) => pattern.test(file));
    if (found.length === 0) throw new Error(`No test file matches ${pattern}.`);
    return found;
  };
  mkdirSync(FOLDER, { recursive: true });
  return Object.entries(PAGES).map(([name, patterns]) => {
    const own = [...new Set(patterns.flatMap(matching))];
    const path = `${FOLDER}/${name}.js`;
    writeFileSync(path, own.map((file) => `import '../../test/${file}';\n`).join(''));
    return path;
  });
}
