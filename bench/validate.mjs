/**
 * Runs the experiments against theory. A full run rewrites the table and the picture of
 * docs/validation.md.
 */
import { readFile, writeFile } from 'node:fs/promises';
import { format, resolveConfig } from 'prettier';
import { drawCharts } from './chart.mjs';
import { readNames } from './command-line.mjs';
import { adapterName, openDevice } from './device.mjs';
import { STUDIES } from './studies.mjs';
import { table } from './table.mjs';

const PAGE = new URL('../docs/validation.md', import.meta.url);
const RESULTS = /(?<=<!-- results -->\n)[^]*(?=<!-- \/results -->)/;
const HEADINGS = ['Experiment', 'Measured', 'Wanted', 'Holds'];

const { names, isFullRun } = readNames('validate', 'study', Object.keys(STUDIES));

const device = await openDevice();
const print = table(HEADINGS, 60);
const rows = [];
function row(name, measured, wanted, holds) {
  rows.push([name, measured, wanted, { true: 'yes', false: 'NO' }[holds] ?? '']);
  print(rows.at(-1));
  if (holds === false) process.exitCode = 1;
}

const charts = [];
for (const name of names) {
  charts.push((await STUDIES[name](device, row)) ?? []);
}

if (isFullRun) {
  const lines = [HEADINGS, ['-', '-:', '-:', '-'], ...rows].map((cells) => `|${cells.join('|')}|`);
  const results = `\nMeasured on ${adapterName(device)}.\n\n${lines.join('\n')}\n\n`;
  const page = (await readFile(PAGE, 'utf8')).replace(RESULTS, () => results);
  await writeFile(PAGE, await format(page, { ...(await resolveConfig(PAGE)), parser: 'markdown' }));
  await writeFile(new URL('validation.svg', PAGE), drawCharts(charts.flat()));
  console.log('\nWrote docs/validation.md and docs/validation.svg.');
}
process.exit();
