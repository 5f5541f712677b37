/** What the commands that go through a folder of meshes have in common. */
import { access, readdir, readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import * as engine from '../build/engine.js';
import { readCommandLine } from './command-line.mjs';
import { table } from './table.mjs';

const SHARED =
  '[--edge-length auto|source|LENGTH] [--units UNIT] [--scale S] [--only TEXT] [--collider FILE]';

// npm runs scripts in the project's root, and says in INIT_CWD where the user was.
const fromUser = (path) => resolve(process.env.INIT_CWD ?? '.', path);

/** Without its materials, which nothing here draws. */
async function readMesh(path, warn) {
  const url = URL.createObjectURL(new Blob([await readFile(path)]));
  const { signal } = new AbortController();
  const [mesh] = await engine.readMeshes([{ url, names: [], bare: true }], { signal, warn });
  URL.revokeObjectURL(url);
  return mesh;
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

  /** The file's `mesh` and the collider's `bodies` in metres, and a function that cleans up and resamples it. */
  async function read(file, warn) {
    const source = await readMesh(join(folder, file), warn);
    const unit = engine.unitOf(source, values.units, scale, warn);
    const mesh = engine.inMetres(source, unit);
    const colliders = values.collider ? [await readMesh(fromUser(values.collider), warn)] : [];
    const bodies = colliders.map((body) => engine.inMetres(body, unit));
    const shapes = bodies.map((body) => engine.meshShape(body, scale));
    const resample = async () => {
      const piece = { mesh, transform: { ...engine.IDENTITY, scale }, edgeLength, isRaw: true };
      const placed = shapes.map((shape) => ({ ...engine.IDENTITY, shape }));
      return (await engine.resamplePieces([piece], placed, { warn }))[0];
    };
    return { mesh, bodies, shapes, scale, resample };
  }

  /** Prints a row for each file, with the cells that `measure` gives, and then any warnings. */
  async function tabulate(headings, measure) {
    const print = table(['Mesh', ...headings], Math.max(...files.map((file) => file.length)));
    const notes = [];
    for (const file of files) {
      const note = ({ message }) => notes.push(`${file}: ${message}`);
      try {
        print([file, ...(await measure(await read(file, note)))]);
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
