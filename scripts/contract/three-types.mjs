/** Writes the declaration file of `cloth-sim/three`, which builds on that of the engine. */
import { readFileSync } from 'node:fs';
import { ts } from './declarations.mjs';

const declared = (fileName) =>
  ts.transpileDeclaration(readFileSync(fileName, 'utf8'), { fileName }).outputText;

export const threeTypes = () =>
  declared('src/three/api.ts').replace('../engine/index.ts', './engine.js') +
  declared('src/three/index.ts').replace(/^[^]*'\.\/api\.ts';/, '');
