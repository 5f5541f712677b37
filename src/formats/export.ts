/** Gathers the pictures of an export, and has its file written. */
import type { Drape } from '../mesh/drawn.ts';
import type { MapName, Material, Picture } from '../mesh/material.ts';
import { variantOf } from '../mesh/variants.ts';
import { messageOf, type Warn } from '../scene/errors.ts';
import { panelsOf, type Settings } from '../scene/scene.ts';
import { download, shorten } from './download.ts';
import type { DrapedPiece } from './export-look.ts';
import { decodeImage } from './image.ts';
import { once } from './once.ts';
import { runTask } from './optional/run.ts';
import { mimeTypeOf, pictureOf } from './picture.ts';
import type { Bytes } from './reading.ts';

/** As PNG or JPEG, which every program reads. */
async function portable(name: string, bytes: Bytes, signal: AbortSignal): Promise<Picture> {
  if (/png|jpeg/.test(mimeTypeOf(bytes) ?? '')) return pictureOf(name, bytes);
  if (typeof OffscreenCanvas === 'undefined') {
    throw new Error('It is not PNG or JPEG, and only a browser can convert it.');
  }
  const image = await decodeImage(bytes, signal);
  const canvas = new OffscreenCanvas(image.width, image.height);
  canvas.getContext('bitmaprenderer')?.transferFromImageBitmap(image);
  return pictureOf(name, new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer()));
}

/** Gives each mesh the look that it has on the screen. A picture that cannot be had is left out, with a warning. */
export function dressDrape(
  drape: Drape[],
  settings: Settings,
  signal: AbortSignal,
  warn: Warn,
): Promise<DrapedPiece[]> {
  const without = (name: string) => (cause: unknown) => {
    const message = `The texture ${shorten(name)} is left out. ${messageOf(cause)}`;
    if (!signal.aborted) warn({ code: 'missing-file', message });
    return undefined;
  };
  const ofFile = once(({ name, bytes }: Picture) =>
    portable(name, bytes, signal).catch(without(name)),
  );
  const ofPage = once(async (url?: string) => {
    if (url === undefined) return undefined;
    const converting = download(url, signal).then((bytes) => portable('texture', bytes, signal));
    return converting.catch(without(url));
  });
  const convert = async (usual?: Material) => {
    const material = variantOf(usual, settings.variant);
    const maps: Material['maps'] = {};
    for (const [name, map] of Object.entries(material?.maps ?? {})) {
      const picture = await ofFile(map.picture);
      if (picture) maps[name as MapName] = { ...map, picture };
    }
    return material && { ...material, maps, variants: undefined };
  };
  const pieces = drape.map(async (mesh, p) => {
    const palette = await Promise.all(Array.from(mesh.palette ?? [], convert));
    const panels = panelsOf(settings.pieces[p] ?? {}).map(async (look) => {
      const [texture, normalMap, print] = await Promise.all(
        [look.texture, look.normalMap, look.print].map((url) => ofPage(url)),
      );
      return { look, pictures: { texture, normalMap, print } };
    });
    return { mesh: { ...mesh, palette }, panels: await Promise.all(panels) };
  });
  return Promise.all(pieces);
}

/** The pieces of `openDrape`, and any colliders after them, as one file. */
export async function exportDrape(
  drape: Drape[],
  settings: Settings,
  format: 'glb' | 'obj',
  signal = new AbortController().signal,
  warn: Warn = () => {},
): Promise<Blob> {
  const pieces = await dressDrape(drape, settings, signal, warn);
  return runTask(format === 'glb' ? 'gltf' : 'obj', 'write', pieces, {
    signal,
    warn,
    progress() {},
  });
}

/** The vertices and triangles that a GLB file of them would have. */
export async function layOutDrape(drape: Drape[], settings: Settings, signal: AbortSignal) {
  const listeners = { signal, warn() {}, progress() {} };
  return runTask('obj', 'layOut', await dressDrape(drape, settings, signal, () => {}), listeners);
}
