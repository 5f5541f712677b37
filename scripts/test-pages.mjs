/**
 * Deals the browser tests out to a few pages. A page compiles each shader once, which in software
 * takes longer than most tests do.
 */
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';

const FOLDER = 'build/test-pages';

/** From the shortest run to the longest. A file goes to the first page that it matches. */
const PAGES = {
  // It watches the worker fetch its optional scripts, so no other test may come first.
  files: /^element\/files\.test\.js$/,
  pictures: /\.browser\.test\.js$/,
  element: /^element\//,
};

/** Writes a module for each page that imports its test files. Returns their paths. */
export function writeTestPages() {
  const files = readdirSync('test', { recursive: true })
    .map((file) => file.replaceAll('\\', '/'))
    .filter((file) => file.endsWith('.test.js'))
    .sort();
  const names = Object.keys(PAGES);
  const pageOf = (file) => names.find((name) => PAGES[name].test(file));
  mkdirSync(FOLDER, { recursive: true });
  return names.toReversed().map((name, turn) => {
    const imports = files
      .filter((file) => pageOf(file) === name)
      .map((file) => `import '../../test/${file}';\n`);
    // The longest run starts first, also where the paths are sorted.
    const path = `${FOLDER}/${turn}-${name}.js`;
    writeFileSync(path, imports.join(''));
    return path;
  });
}
