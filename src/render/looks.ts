/** From a file's material and the page's attributes to what `shaders/render/look.wgsl` draws with. */
import type { LookLayout } from '../generated/shaders.ts';
import type { StructValues } from '../gpu/struct.ts';
import { overridden, placeTexture, SHEEN_ROUGHNESS } from '../mesh/appearance.ts';
import {
  COLLIDER_MATERIAL,
  PLAIN,
  type MapName,
  type Material,
  type Picture,
  type TextureMap,
} from '../mesh/material.ts';
import type { Appearance, ColliderSettings, Settings } from '../scene/scene.ts';
import type { PictureFormat } from './pictures.ts';
import { FABRIC_LOOKS, type Weave } from './weaves.ts';

export type SlotName = MapName | 'print' | 'backPrint';

/** In the order of their bindings. */
export const MAPS = Object.entries({
  color: 'rgba8unorm-srgb',
  normal: 'rgba8unorm',
  metallicRoughness: 'rgba8unorm',
  occlusion: 'rgba8unorm',
  emissive: 'rgba8unorm-srgb',
  sheenColor: 'rgba8unorm-srgb',
  sheenRoughness: 'rgba8unorm',
  print: 'rgba8unorm-srgb',
  backPrint: 'rgba8unorm-srgb',
} satisfies Record<SlotName, PictureFormat>) as [SlotName, PictureFormat][];

/** Cloth whose file says nothing of sheen has this much. */
const NAP = { nap: 0.35, sheenRoughness: SHEEN_ROUGHNESS };
/** A blended material is solid where its alpha is this or more, as many are all over. */
const NEARLY_SOLID = 0.98;

/** A picture, and where it lies. */
export interface Slot extends Omit<TextureMap, 'picture'> {
  texture: GPUTexture;
  /** Whether its transform takes metres of cloth, and not UVs. */
  isSized?: boolean;
}

export interface Look {
  values: StructValues<typeof LookLayout> & { cutoff: number };
  weave?: Weave;
  slots: Partial<Record<SlotName, Slot>>;
}

/** The textures that have been loaded. */
export interface Pictures {
  ofFile(picture: Picture, format: PictureFormat): GPUTexture | undefined;
  ofPage(url: string | undefined, format: PictureFormat): GPUTexture | undefined;
}

/** The rows of the matrix from (u, v, 1) to a picture, whose second axis points down. */
export function rowsOf(slot?: Pick<Slot, 'transform' | 'isSized'>): number[] {
  const { offset = [0, 0], rotation = 0, scale = [1, 1] } = slot?.transform ?? {};
  const [cos, sin] = [Math.cos(rotation), Math.sin(rotation)];
  const row = (u: number, down: number, shift: number) => [
    u,
    -down,
    down + shift,
    Number(slot?.isSized ?? false),
  ];
  return [
    ...row(cos * scale[0], sin * scale[1], offset[0]),
    ...row(-sin * scale[0], cos * scale[1], offset[1]),
  ];
}

function lookOf(material: Material, pictures?: Pictures): Look {
  const { color, alpha, alphaMode, alphaCutoff, sheen, maps } = material;
  const { metallic, roughness, normalScale, occlusionStrength } = material;
  const slots: Look['slots'] = {};
  for (const [name, format] of MAPS) {
    const map = maps[name as MapName];
    const texture = map && pictures?.ofFile(map.picture, format);
    if (texture) slots[name] = { ...map, texture };
  }
  const values = {
    ...{ metallic, roughness, normalScale, occlusionStrength },
    ...(sheen && { sheen: sheen.color, sheenRoughness: sheen.roughness }),
    // The factor of a glow whose map is lost would light the whole surface.
    emissive: maps.emissive && !slots.emissive ? PLAIN.emissive : material.emissive,
    color: [...color, alpha],
    cutoff: { OPAQUE: 0, MASK: alphaCutoff, BLEND: NEARLY_SOLID }[alphaMode],
    sheer: Number(alphaMode === 'BLEND'),
  };
  return { values, slots };
}

/** What a piece's look depends on besides its material. */
export interface Dressed {
  piece: number;
  appearance: Appearance;
  hasVertexColors: boolean;
  /** The transform of a map that covers it once. */
  covering: TextureMap['transform'];
}

const repeated = (texture: GPUTexture, appearance: Appearance, replaced?: TextureMap): Slot => ({
  ...placeTexture(appearance, texture.width / texture.height, replaced),
  texture,
  isSized: appearance.textureSize !== undefined,
});

function printSlots({ appearance, covering }: Dressed, pictures: Pictures): Look['slots'] {
  const { offset, scale } = covering ?? { offset: [0, 0], scale: [1, 1] };
  const mirrored = {
    offset: [1 - offset[0], offset[1]],
    rotation: 0,
    scale: [-scale[0], scale[1]],
  } as const;
  const [print, backPrint] = [covering, mirrored].map((transform, side) => {
    const texture = pictures.ofPage(
      side ? appearance.backPrint : appearance.print,
      'rgba8unorm-srgb',
    );
    return texture && ({ texture, transform, wrap: ['clamp-to-edge', 'clamp-to-edge'] } as const);
  });
  return { print, backPrint };
}

/** Triangles with no material of their `own` look like their fabric. */
function shadedLook(own: Material | undefined, dressed: Dressed, pictures: Pictures): Look {
  const { piece, appearance, hasVertexColors } = dressed;
  const texture = pictures.ofPage(appearance.texture, 'rgba8unorm-srgb');
  const normalMap = pictures.ofPage(appearance.normalMap, 'rgba8unorm');
  const fabric = own ? undefined : FABRIC_LOOKS[appearance.preset ?? 'cotton'];
  const base = { ...PLAIN, roughness: fabric?.roughness ?? 0, metallic: fabric?.metallic ?? 0 };
  const layers = {
    hasTexture: Boolean(texture),
    hasNormalMap: Boolean(normalMap),
    hasVertexColors,
  };
  const material = overridden(own, piece, appearance, layers, base);
  const { values, slots } = lookOf(material, pictures);
  const nap = appearance.sheen ?? fabric?.nap ?? (material.sheen ? 0 : NAP.nap);
  return {
    values: {
      ...{
        ...NAP,
        ...values,
        nap,
        anisotropy: fabric?.anisotropy,
        translucency: fabric?.translucency,
      },
      ...(appearance.sheen !== undefined && { sheen: [0, 0, 0] }),
      whitened: Number(texture !== undefined && values.cutoff === 0),
    },
    weave: fabric?.weave,
    slots: {
      ...{ ...slots, ...printSlots(dressed, pictures) },
      ...(texture && { color: repeated(texture, appearance, material.maps.color) }),
      ...(normalMap && { normal: repeated(normalMap, appearance, material.maps.normal) }),
    },
  };
}

/** Views other than the shaded one ignore the material. Their colours come with the corners. */
export function clothLook(
  own: Material | undefined,
  dressed: Dressed,
  view: Settings['view'],
  pictures: Pictures,
): Look {
  if (view !== 'shaded' && view !== 'wireframe') return lookOf(PLAIN);
  const look = shadedLook(own, dressed, pictures);
  if (view === 'shaded') return look;
  const pale = Array.from(look.values.color as number[], (value) => 0.5 + 0.35 * value);
  return {
    values: { ...lookOf(PLAIN).values, ...NAP, color: pale.with(3, 1), wireframe: 1 },
    slots: {},
  };
}

/** Among contacts a collider is a ghost, so that cloth which is buried in it shows. */
export function colliderLook(
  own: Material | undefined,
  { color }: ColliderSettings,
  view: Settings['view'],
  pictures: Pictures,
): Look {
  if (own && !color && view === 'shaded') return lookOf(own, pictures);
  const ghost = view === 'contacts' && ({ alpha: 0.15, alphaMode: 'BLEND' } as const);
  return lookOf({ ...COLLIDER_MATERIAL, ...ghost, ...(color && { color }) });
}
