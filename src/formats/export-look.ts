/** Puts what the page says of a piece's look into the materials of an export. */
import { ImageUtils } from '@gltf-transform/core';
import { pointAt, type Vector } from '../geometry/vector.ts';
import { overridden, SHEEN_ROUGHNESS } from '../mesh/appearance.ts';
import { coveringOf, scalesOf } from '../mesh/layout.ts';
import { PLAIN, type Material, type Picture, type TextureMap } from '../mesh/material.ts';
import type { Mesh } from '../mesh/mesh.ts';
import type { Warn } from '../scene/errors.ts';
import type { Appearance } from '../scene/scene.ts';
import { toSrgb } from './obj/srgb.ts';

export interface DrapedPiece {
  mesh: Mesh;
  look: Appearance;
  /** Those of the `look` that could be had, as PNG or JPEG. */
  pictures: Partial<Record<'texture' | 'normalMap' | 'print', Picture>>;
}

/** The print over a plain colour. */
async function printedOn(color: Vector, print: Picture): Promise<Picture> {
  const image = await createImageBitmap(new Blob([print.bytes]));
  const context = new OffscreenCanvas(image.width, image.height).getContext('2d')!;
  context.fillStyle = `rgb(${color.map((x) => 255 * toSrgb(x)).join(' ')})`;
  context.fillRect(0, 0, image.width, image.height);
  context.drawImage(image, 0, 0);
  const bytes = new Uint8Array(await (await context.canvas.convertToBlob()).arrayBuffer());
  return { name: 'print', mimeType: 'image/png', bytes };
}

/** A file has one set of UVs. It is the flat layout for `texture-size`, unless the piece's own maps need theirs. */
function uvsOf({ mesh, look, pictures }: DrapedPiece) {
  const isReplaced = (name: string) =>
    (name === 'color' && pictures.texture) || (name === 'normal' && pictures.normalMap);
  const keepsOwn = mesh.palette?.some(
    (material) => !Object.keys(material?.maps ?? {}).every(isReplaced),
  );
  if (look.textureSize && !keepsOwn && mesh.flat) return { uvs: mesh.flat, metres: [1, 1] };
  return {
    uvs: mesh.uvs,
    metres: (mesh.uvs && scalesOf(mesh, mesh.uvs, () => 0).get(0)) ?? [1, 1],
  };
}

/** The piece's UVs, and a function that gives each of its materials as it is drawn. */
export function lookOf(piece: DrapedPiece, number: number, warn: Warn) {
  const { mesh, look, pictures } = piece;
  const { texture, normalMap, print } = pictures;
  const { uvs, metres } = uvsOf(piece);
  const leaveOut = (message: string) =>
    warn({ code: 'ignored', message: `The export leaves out ${message}` });
  if (look.backPrint) leaveOut('back-print, since both sides of a material are alike.');

  const mapOf = (picture: Picture, replaced?: TextureMap): TextureMap => {
    const wrap = ['repeat', 'repeat'] as const;
    if (!look.textureSize) return { wrap, ...replaced, picture };
    const [width, height] = ImageUtils.getSize(picture.bytes, picture.mimeType) ?? [1, 1];
    const scale = [
      metres[0] / look.textureSize,
      (metres[1] * width) / height / look.textureSize,
    ] as const;
    return { wrap, picture, transform: { offset: [0, 1 - scale[1]], rotation: 0, scale } };
  };
  const layers = {
    hasTexture: Boolean(texture),
    hasNormalMap: Boolean(normalMap),
    hasVertexColors: Boolean(mesh.colors),
  };

  async function materialOf(own?: Material): Promise<Material> {
    const material = overridden(own, number, look, layers);
    const { maps, color } = material;
    if (texture) maps.color = mapOf(texture, maps.color);
    if (normalMap) maps.normal = mapOf(normalMap, maps.normal);
    if (look.sheen !== undefined) {
      const pale = pointAt(
        color.map((x) => look.sheen! * Math.sqrt(x)),
        0,
      );
      material.sheen = { color: pale, roughness: material.sheen?.roughness ?? SHEEN_ROUGHNESS };
    }
    if (!print || !uvs) return material;
    if (maps.color || look.textureSize || typeof OffscreenCanvas === 'undefined') {
      leaveOut(
        'print. Only a browser can put it in, and only over a plain colour with no texture-size.',
      );
      return material;
    }
    const wrap = ['clamp-to-edge', 'clamp-to-edge'] as const;
    maps.color = { picture: await printedOn(color, print), wrap, transform: coveringOf(uvs) };
    return { ...material, color: PLAIN.color };
  }
  return { uvs, materialOf };
}
