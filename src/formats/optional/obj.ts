import type { Mesh } from '../../mesh/mesh.ts';
import { messageOf } from '../../scene/errors.ts';
import { inSlices } from '../../scene/slices.ts';
import type { Download } from '../download.ts';
import type { DrapedPiece } from '../export-look.ts';
import { exportMeshesOf } from '../export-mesh.ts';
import { scanObj, takeMesh, type ObjMesh } from '../obj.ts';
import { readMaterials } from '../obj/libraries.ts';
import { isMaterialName } from '../obj/scan.ts';
import { writeObj } from '../obj/write.ts';
import { ignored, quote, type Choice } from '../reading.ts';
import { renderLayoutOf } from '../render-layout.ts';
import type { Context } from './context.ts';
import { readBeside } from './read-beside.ts';

export async function read(
  { url, bytes, choices }: Download & { choices: readonly Choice[] },
  { signal, warn, progress }: Context,
): Promise<Mesh[]> {
  const file = await inSlices(scanObj(bytes), signal, progress);
  const taken: ObjMesh[] = [];
  for (const choice of choices) taken.push(await inSlices(takeMesh(file, choice), signal));
  const withMaterials = taken.filter((_, c) => !choices[c].bare);
  const names = [...new Set(withMaterials.flatMap(({ materialNames }) => materialNames.slice(1)))];
  if (file.lines.length > 0 && !choices.some(({ lined }) => lined)) warn(ignored('a set of lines'));
  for (const what of file.others) warn(ignored(what));
  const [named] = names.filter(isMaterialName);
  if (file.libraries.size === 0 && named)
    warn(ignored(`the material ${quote(named)} with no mtllib line`));
  if (file.libraries.size > 0 && withMaterials.length > 0) {
    const request = { url, libraries: [...file.libraries], attached: file.attached, names };
    try {
      const materials = await readMaterials(
        request,
        (name, base) => readBeside(name, base, signal),
        warn,
      );
      for (const { mesh, materialNames } of withMaterials) {
        mesh.palette = materialNames.map((name, n) => (n > 0 ? materials.get(name) : undefined));
      }
    } catch (cause) {
      signal.throwIfAborted();
      warn({ code: 'missing-file', message: `The materials are left out. ${messageOf(cause)}` });
    }
  }
  return taken.map(({ mesh }) => mesh);
}

export const write = async (drape: readonly DrapedPiece[], { warn }: Context) =>
  new Blob(writeObj(await exportMeshesOf(drape, warn)), { type: 'model/obj' });

export const layOut = async (drape: readonly DrapedPiece[], { warn }: Context) =>
  renderLayoutOf(await exportMeshesOf(drape, warn));
