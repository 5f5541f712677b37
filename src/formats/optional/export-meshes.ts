/** Gathers what both writers need. */
import type { MapName, Material, Picture } from '../../mesh/material.ts';
import type { Mesh } from '../../mesh/mesh.ts';
import { messageOf } from '../../scene/errors.ts';
import type { PieceSettings } from '../../scene/scene.ts';
import { download, shorten } from '../download.ts';
import { once } from '../once.ts';
import { exportMeshOf, type ExportMesh } from '../export-mesh.ts';
import { pictureOf } from '../picture.ts';
import type { Bytes } from '../reading.ts';
import type { Listeners } from './context.ts';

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
  if (typeof OffscreenCanvas === 'undefined') {
    throw new Error('It is not PNG or JPEG, and only a browser can convert it.');
  }
  const image = await createImageBitmap(new Blob([bytes]), { premultiplyAlpha: 'none' });
  const canvas = new OffscreenCanvas(image.width, image.height);
  canvas.getContext('bitmaprenderer')?.transferFromImageBitmap(image);
  return pictureOf(name, new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer()));
}

/** A picture that cannot be had is left out, with a warning. */
export function exportMeshesOf(
  { meshes, looks }: Drape,
  { signal, warn }: Listeners,
): Promise<ExportMesh[]> {
  const without = (name: string) => (cause: unknown) => {
    const message = `The texture ${shorten(name)} is left out. ${messageOf(cause)}`;
    if (!signal.aborted) warn({ code: 'missing-file', message });
    return undefined;
  };
  const ofFile = once(({ name, bytes }: Picture) => portable(name, bytes).catch(without(name)));
  const ofPage = once((url: string) =>
    download(url, signal)
      .then((bytes) => portable('texture', bytes))
      .catch(without(url)),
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
