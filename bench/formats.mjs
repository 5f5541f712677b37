/** Checks how files are read, what their loads cost, and how that grows. */
import { access } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { readCommandLine } from './command-line.mjs';
import { checkGrowth, measure } from './formats/growth.mjs';
import { checkSamples } from './formats/samples.mjs';

const USAGE = 'Usage: npm run formats -- [DIR] [--triangles N | --loads]';

const { values, positionals, refuse } = readCommandLine(USAGE, {
  triangles: { type: 'string' },
  loads: { type: 'boolean' },
  measure: { type: 'string' },
});
const triangles = Number(values.triangles ?? 20_000);
// npm runs scripts in the project's root, and says in INIT_CWD where the user was.
const folder = positionals[0] && resolve(process.env.INIT_CWD ?? '.', positionals[0]);
const expect = (path) => access(path).catch((error) => refuse(error.message));

if (values.measure) await measure(values.measure, positionals[0]);
else if (positionals.length > 1) refuse('Name one folder at most.');
else if (!(triangles >= 2)) refuse('--triangles takes a number from 2.');
else if (values.loads) {
  if (values.triangles) refuse('Give --triangles or --loads, and not both.');
  if (folder) await expect(folder);
  // Only this needs a GPU.
  const { checkLoads } = await import('./formats/loads.mjs');
  process.exit((await checkLoads(folder)) ? 0 : 1);
} else {
  if (folder) await expect(join(folder, 'manifest.json'));
  const results = [
    !folder || (await checkSamples(folder)),
    (folder && !values.triangles) || (await checkGrowth(triangles)),
  ];
  process.exitCode = results.every(Boolean) ? 0 : 1;
}
