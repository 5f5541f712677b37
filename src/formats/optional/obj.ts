import type { DrapedPiece } from '../export-look.ts';
import { exportMeshesOf } from '../export-mesh.ts';
import { readMaterials, type MaterialRequest } from '../obj/libraries.ts';
import { writeObj } from '../obj/write.ts';
import type { Context } from './context.ts';
import { readBeside } from './read-beside.ts';

export const materials = (request: MaterialRequest, { signal, warn }: Context) =>
  readMaterials(request, (reference, base) => readBeside(reference, base, signal), warn);

export const write = async (drape: readonly DrapedPiece[], { warn }: Context) =>
  new Blob(writeObj(await exportMeshesOf(drape, warn)), { type: 'model/obj' });
