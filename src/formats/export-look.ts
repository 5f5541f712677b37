/** Puts what the page says of a piece's look into the materials of an export. */
import { ImageUtils } from '@gltf-transform/core';
import { pointAt, type Vector } from '../geometry/vector.ts';
import { hasOwnPrint, overridden, placeTexture, SHEEN_ROUGHNESS } from '../mesh/appearance.ts';
import type { Drape } from '../mesh/drawn.ts';
import { scalesOf } from '../mesh/layout.ts';
import { PLAIN, type Material, type Picture, type TextureMap } from '../mesh/material.ts';
import { coveringOfPanel, panelAt } from '../mesh/panels.ts';
import type { Warn } from '../scene/errors.ts';
import type { Appearance } from '../scene/scene.ts';
import { toSrgb } from './obj/srgb.ts';

interface DrapedPanel {
  look: Appearance;
  /** Those of the `look` that could be had, as PNG or JPEG. */
  pictures: Partial<Record<'texture' | 'normalMap' | 'print', Picture>>;
}

export interface DrapedPiece {
  mesh: Drape;
  /** By their numbers. */
  panels: readonly DrapedPanel[];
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

/** A file has one set of UVs. It is the flat layout for `texture-size`, unless other maps need the piece's own. */
export function uvsOf({ mesh, panels }: DrapedPiece) {
  const keepsOwn = mesh.palette?.some((material, n) => {
    const { pictures } = panels[panelAt(mesh, n)];
    const isReplaced = (name: string) =>
      (name === 'color' && pictures.texture) || (name === 'normal' && pictures.normalMap);
    return !Object.keys(material?.maps ?? {}).every(isReplaced);
  });
  const pictured = panels.filter(({ pictures }) => Object.values(pictures).some(Boolean));
  const areSized = pictured.length > 0 && pictured.every(({ look }) => look.textureSize);
  if (mesh.isLaidOut || (areSized && !keepsOwn && mesh.flat))
    return { uvs: mesh.flat, metres: [1, 1] };
  return {
    uvs: mesh.uvs,
    metres: (mesh.uvs && scalesOf(mesh, mesh.uvs, () => 0).get(0)) ?? [1, 1],
  };
}

/** A function that gives each material of one panel as it is drawn. */
export function lookOf(piece: DrapedPiece, number: number, panel: number, warn: Warn) {
  const { mesh, panels } = piece;
  const { look, pictures } = panels[panel];
  const { texture, normalMap, print } = pictures;
  const { uvs, metres } = uvsOf(piece);
  const leaveOut = (message: string) =>
    warn({ code: 'ignored', message: `The export leaves out ${message}` });
  if (look.backPrint) leaveOut('back-print, since both sides of a material are alike.');

  const mapOf = (picture: Picture, replaced?: TextureMap): TextureMap => {
    const [width, height] = ImageUtils.getSize(picture.bytes, picture.mimeType) ?? [1, 1];
    return { ...placeTexture(look, width / height, replaced, metres), picture };
  };
  const layers = {
    hasTexture: Boolean(texture),
    hasNormalMap: Boolean(normalMap),
    hasVertexColors: Boolean(mesh.colors),
  };

  return async (own?: Material): Promise<Material> => {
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
    const transform = coveringOfPanel(
      { ...mesh, uvs },
      mesh,
      hasOwnPrint(look, panels[0].look) ? panel : 0,
    );
    maps.color = { picture: await printedOn(color, print), wrap, transform };
    return { ...material, color: PLAIN.color };
  };
}
