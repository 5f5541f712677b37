/** How the page's attributes change a file's material, in a picture and in an export alike. */
import type { Appearance } from '../scene/scene.ts';
import { defaultColorOf, PLAIN, type Material, type TextureMap } from './material.ts';

/** That of a sheen which the file does not describe. */
export const SHEEN_ROUGHNESS = 0.5;

/** What a piece has besides its material. A picture counts once it has been loaded. */
export interface Layers {
  hasTexture: boolean;
  hasNormalMap: boolean;
  hasVertexColors: boolean;
}

/** The factors that the page overrides, and the maps less those that would scale them. `base` stands in for a missing material. */
export function overridden(
  own: Material | undefined,
  piece: number,
  { color, roughness, sheen }: Appearance,
  { hasTexture, hasNormalMap, hasVertexColors }: Layers,
  base = PLAIN,
): Material {
  const material = own ?? base;
  const isPainted = hasTexture || (!own && hasVertexColors);
  const { metallicRoughness, sheenColor, ...others } = material.maps;
  const losesMetal = roughness !== undefined && metallicRoughness;
  return {
    ...material,
    color: color ?? (isPainted ? PLAIN.color : (own?.color ?? defaultColorOf(piece))),
    roughness: roughness ?? material.roughness,
    // That factor is mostly left at 1 for the map to scale.
    metallic: losesMetal ? 0 : material.metallic,
    normalScale: hasNormalMap ? 1 : material.normalScale,
    maps: {
      ...others,
      ...(metallicRoughness && !losesMetal && { metallicRoughness }),
      ...(sheenColor && sheen === undefined && { sheenColor }),
    },
  };
}

/** A panel's own print covers the panel. One that it has from its piece covers the piece. */
export const hasOwnPrint = (panel: Appearance, piece: Appearance): boolean =>
  panel.print !== piece.print || panel.backPrint !== piece.backPrint;

/**
 * Where a texture of the page lies. It keeps the transform and wrap of the map that it replaces, unless it has a real size.
 * `aspect` is its width over its height, and `metres` are those of cloth to a unit of U and of V.
 */
export function placeTexture(
  { textureSize }: Appearance,
  aspect: number,
  replaced?: TextureMap,
  metres: readonly number[] = [1, 1],
): Omit<TextureMap, 'picture'> {
  const wrap = ['repeat', 'repeat'] as const;
  if (!textureSize) return { wrap, ...replaced };
  const scale = [metres[0] / textureSize, (metres[1] * aspect) / textureSize] as const;
  return { wrap, transform: { offset: [0, 1 - scale[1]], rotation: 0, scale } };
}
