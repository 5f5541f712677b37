import { readMaterials, type MaterialRequest } from '../obj/libraries.ts';
import { writeObj } from '../obj/write.ts';
import type { Context } from './context.ts';
import { exportMeshesOf, type Drape } from './export-meshes.ts';
import { readBeside } from './read-beside.ts';

export const materials = (request: MaterialRequest, { signal, warn }: Context) =>
  readMaterials(request, (reference, base) => readBeside(reference, base, signal), warn);

export const write = async (drape: Drape, context: Context) =>
  new Blob(writeObj(await exportMeshesOf(drape, context)), { type: 'model/obj' });
