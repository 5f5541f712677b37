/** What the commands that go through a folder of meshes have in common. */
import { access, readdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import * as engine from '../build/engine.js';
import { readCommandLine } from './command-line.mjs';
import { table } from './table.mjs';

const SHARED =
  '[--edge-length auto|source|LENGTH] [--units UNIT] [--scale S] [--only TEXT] [--collider FILE]';

// npm runs scripts in the project's root, and says in INIT_CWD where the user was.
const fromUser = (path) => resolve(process.env.INIT_CWD ?? '.', path);

/** Its triangles alone, since nothing here draws its materials. */
async function readMesh(path, warn) {
  const wanted = { url: pathToFileURL(path).href, names: [], bare: true };
  const { signal } = new AbortController();
  const [{ positions, indices }] = await engine.readMeshes([wanted], { signal, warn });
  return { positions, indices };
}

/** `own` has the default of each option that only this command takes. */
export async function openFolder(command, own = {}) {
  const defaults = {
    ...own,
    'edge-length': 'auto',
    units: 'auto',
    scale: '1',
    only: '',
    collider: '',
  };
  const { values, positionals, refuse } = readCommandLine(
    `Usage: ${command} ${SHARED}`,
    Object.fromEntries(
      Object.entries(defaults).map(([name, value]) => [name, { type: 'string', default: value }]),
    ),
  );
  const scale = Array(3).fill(Number(values.scale));
  const keyword = ['auto', 'source'].find((word) => word === values['edge-length']);
  const edgeLength = keyword ?? engine.parseLength(values['edge-length']);
  if (positionals.length !== 1) refuse('Name one folder.');
  if (!(scale[0] > 0)) refuse('--scale takes a number above zero.');
  if (!keyword && !(edgeLength > 0))
    refuse('--edge-length takes auto, source, or a length above zero.');
  if (!['auto', ...Object.keys(engine.METRES_PER_UNIT)].includes(values.units)) {
    refuse(`"${values.units}" is not a unit.`);
  }

  const folder = fromUser(positionals[0]);
  const files = (await readdir(folder, { recursive: true }).catch((error) => refuse(error.message)))
    .filter((file) => /\.(obj|glb|gltf)$/i.test(file) && file.includes(values.only))
    .sort();
  if (files.length === 0) refuse(`${folder} holds no mesh.`);
  if (values.collider)
    await access(fromUser(values.collider)).catch((error) => refuse(error.message));

  /** A scene of the file, on the collider if there is one. */
  async function describe(file, warn) {
    const { units, collider } = values;
    const pieces = [{ src: await readMesh(join(folder, file), warn), scale }];
    const colliders = collider ? [{ src: await readMesh(fromUser(collider), warn), scale }] : [];
    return { units, edgeLength, pieces, colliders };
  }

  /** Prints a row for each file, with the cells of `measure(description, warn)`, and then any warnings. */
  async function tabulate(headings, measure) {
    const print = table(['Mesh', ...headings], Math.max(...files.map((file) => file.length)));
    const notes = [];
    for (const file of files) {
      const note = ({ message }) => notes.push(`${file}: ${message}`);
      try {
        print([file, ...(await measure(await describe(file, note), note))]);
      } catch (error) {
        if (error.name !== 'ClothError') throw error;
        print([file, error.code]);
        note(error);
      }
    }
    if (notes.length > 0) console.log(`\n${notes.join('\n')}`);
  }
  return { values, refuse, tabulate };
}
