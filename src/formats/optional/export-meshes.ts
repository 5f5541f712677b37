/** Gathers what both writers need. */
import type { MapName, Material, Picture } from '../../mesh/material.ts';
import type { Mesh } from '../../mesh/mesh.ts';
import type { PieceSettings } from '../../scene/scene.ts';
import { download } from '../download.ts';
import { once } from '../once.ts';
import { exportMeshOf, type ExportMesh } from '../export-mesh.ts';
import { pictureOf } from '../picture.ts';
import type { Bytes } from '../reading.ts';

export interface Drape {
  meshes: readonly Mesh[];
  looks: readonly Pick<PieceSettings, 'color' | 'texture'>[];
}

/** As PNG or JPEG, which every program reads. */
async function portable(name: string, bytes: Bytes): Promise<Picture> {
  try {
    const picture = pictureOf(name, bytes);
    if (/png|jpeg/.test(picture.mimeType)) return picture;
  } catch {
    // The browser may know it all the same.
  }
  const image = await createImageBitmap(new Blob([bytes]), { premultiplyAlpha: 'none' });
  const canvas = new OffscreenCanvas(image.width, image.height);
  canvas.getContext('bitmaprenderer')?.transferFromImageBitmap(image);
  return pictureOf(name, new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer()));
}

/** A picture that cannot be had is left out, as it is on the screen, where it gave its warning. */
export function exportMeshesOf(
  { meshes, looks }: Drape,
  signal: AbortSignal,
): Promise<ExportMesh[]> {
  const without = () => undefined;
  const ofFile = once(({ name, bytes }: Picture) => portable(name, bytes).catch(without));
  const ofPage = once((url: string) =>
    download(url, signal)
      .then((bytes) => portable('texture', bytes))
      .catch(without),
  );
  const convert = async (material?: Material) => {
    const maps: Material['maps'] = {};
    for (const [name, map] of Object.entries(material?.maps ?? {})) {
      const picture = await ofFile(map.picture);
      if (picture) maps[name as MapName] = { ...map, picture };
    }
    return material && { ...material, maps };
  };
  const pieces = meshes.map(async (mesh, p) => {
    const { color, texture } = looks[p] ?? {};
    const palette = await Promise.all(Array.from(mesh.palette ?? [], convert));
    const picture = texture === undefined ? undefined : await ofPage(texture);
    return exportMeshOf({ ...mesh, palette }, p, { color, picture });
  });
  return Promise.all(pieces);
}
