/** The licences of the libraries that are bundled into `dist`. */
import { readFileSync, readdirSync } from 'node:fs';

export const BANNER =
  '/*! cloth-sim, MIT. THIRD-PARTY-NOTICES.txt has the licences of the libraries in it. */';

/** What `src` and `workers` import, and the decoders. What these depend on is added. */
export const BUNDLED = [
  '@csstools/css-color-parser',
  '@csstools/css-parser-algorithms',
  '@csstools/css-tokenizer',
  '@exodus/bytes',
  '@gltf-transform/core',
  '@gltf-transform/extensions',
  '@kninnug/constrainautor',
  'comlink',
  'delaunator',
  'draco3dgltf',
  'earcut',
  'hdrify',
  'lit',
  'meshoptimizer',
  'parse5',
  'robust-predicates',
  'three',
  'wgpu-matrix',
];

/** Code that has been copied into the package that it is taken from. */
const COPIED = [
  { title: 'Basis Universal, Copyright (c) 2019-2024 Binomial LLC', license: 'Apache-2.0' },
  {
    title: 'gl-matrix, Copyright (c) 2015-2025, Brandon Jones, Colin MacKenzie IV',
    license: 'MIT',
  },
];

function readPackages() {
  const names = new Set(BUNDLED);
  const packages = [];
  for (const name of names) {
    const read = (file) => readFileSync(`node_modules/${name}/${file}`, 'utf8').trim();
    const { version, license, author, dependencies = {} } = JSON.parse(read('package.json'));
    const file = readdirSync(`node_modules/${name}`).find((each) => /^licen[cs]e/i.test(each));
    const by = author ? `, by ${author.name ?? author.replace(/ *[<(].*/, '')}` : '';
    packages.push({ title: `${name} ${version}${by}`, license, text: file && read(file) });
    for (const each of Object.keys(dependencies)) if (!each.startsWith('@types/')) names.add(each);
  }
  return packages;
}

export function notices() {
  const packages = [...readPackages(), ...COPIED];
  const titles = new Map();
  for (const { title, license, text } of packages) {
    // A package with no licence file goes with the text of the licence that it names.
    const terms = text ?? packages.find((each) => each.license === license && each.text).text;
    titles.set(terms, [...(titles.get(terms) ?? []), `${title} (${license})`]);
  }
  const sections = [...titles].map(([terms, names]) => `${names.join('\n')}\n\n${terms}`);
  const heading = 'The scripts of cloth-sim contain code from these libraries.';
  return `${[heading, ...sections].join(`\n\n${'='.repeat(80)}\n\n`)}\n`;
}
