import { readMaterials, type MaterialRequest } from '../obj/libraries.ts';
import { writeObj } from '../obj/write.ts';
import { readSideFile } from '../side-files.ts';
import type { Context } from './context.ts';
import { exportMeshesOf, type Drape } from './export-meshes.ts';

export const materials = (request: MaterialRequest, { signal, warn }: Context) =>
  readMaterials(request, (reference, base) => readSideFile(reference, base, signal), warn);

export const write = async (drape: Drape, { signal }: Context) =>
  new Blob(writeObj(await exportMeshesOf(drape, signal)), { type: 'model/obj' });
