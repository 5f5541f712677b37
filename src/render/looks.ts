/** From a file's material and the page's attributes to the `Look` of `shaders/render/look.wgsl`. */
import type { LookLayout } from '../generated/shaders.ts';
import type { Vector } from '../geometry/vector.ts';
import type { StructValues } from '../gpu/struct.ts';
import { PLAIN, type MapName, type Material, type TextureMap } from '../mesh/material.ts';
import type { ColliderSettings, Settings } from '../scene/scene.ts';
import type { PictureFormat } from './pictures.ts';

/** In the order of their bindings. */
export const MAPS = Object.entries({
  color: 'rgba8unorm-srgb',
  normal: 'rgba8unorm',
  metallicRoughness: 'rgba8unorm',
  occlusion: 'rgba8unorm',
  emissive: 'rgba8unorm-srgb',
  sheenColor: 'rgba8unorm-srgb',
  sheenRoughness: 'rgba8unorm',
} satisfies Record<MapName, PictureFormat>) as [MapName, PictureFormat][];

/** Cloth whose file says nothing of sheen has this much. */
const NAP = { nap: 0.35, sheenRoughness: 0.5 };
/** A blended material is solid where its alpha is this or more, as many are all over. */
const NEARLY_SOLID = 0.98;
const COLLIDER_COLOR: Vector = [0.55, 0.54, 0.52];

export type Look = StructValues<typeof LookLayout> & { cutoff: number };

/** The rows of the matrix from (u, v, 1) to a picture, whose second axis points down. */
export function rowsOf(map?: TextureMap): number[] {
  const { offset = [0, 0], rotation = 0, scale = [1, 1] } = map?.transform ?? {};
  const [cos, sin] = [Math.cos(rotation), Math.sin(rotation)];
  const row = (u: number, down: number, shift: number) => [u, -down, down + shift, 0];
  return [
    ...row(cos * scale[0], sin * scale[1], offset[0]),
    ...row(-sin * scale[0], cos * scale[1], offset[1]),
  ];
}

function lookOf(material: Material, color: Vector): Look {
  const { alpha, alphaMode, alphaCutoff, sheen } = material;
  const { emissive, metallic, roughness, normalScale, occlusionStrength } = material;
  return {
    ...{ emissive, metallic, roughness, normalScale, occlusionStrength },
    ...(sheen ? { sheen: sheen.color, sheenRoughness: sheen.roughness } : NAP),
    color: [...color, alpha],
    cutoff: { OPAQUE: 0, MASK: alphaCutoff, BLEND: NEARLY_SOLID }[alphaMode],
    sheer: Number(alphaMode === 'BLEND'),
  };
}

/** Views other than the shaded one ignore the material. Their colours come with the corners. */
export function clothLook(material: Material, color: Vector, view: Settings['view']): Look {
  if (view === 'shaded') return lookOf(material, color);
  if (view !== 'wireframe') return { ...lookOf(PLAIN, PLAIN.color), nap: 0 };
  const pale = color.map((value) => 0.5 + 0.35 * value);
  return { ...lookOf(PLAIN, color), color: [...pale, 1], wireframe: 1 };
}

/** Among contacts a collider is a ghost, so that cloth which is buried in it shows. */
export function colliderLook(
  { color = COLLIDER_COLOR }: ColliderSettings,
  view: Settings['view'],
): Look {
  const ghost = view === 'contacts' && ({ alpha: 0.15, alphaMode: 'BLEND' } as const);
  return { ...lookOf({ ...PLAIN, roughness: 0.55, ...ghost }, color), nap: 0 };
}
