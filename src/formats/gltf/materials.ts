import type { GLTF, Material as Source, Texture, TextureInfo } from '@gltf-transform/core';
import type {
  EmissiveStrength,
  PBRSpecularGlossiness,
  Sheen,
  Transform,
} from '@gltf-transform/extensions';
import { pointAt, scaled } from '../../geometry/vector.ts';
import type { MapName, Material, Picture, TextureMap, Wrap } from '../../mesh/material.ts';
import { once } from '../once.ts';
import { loadPicture } from '../picture.ts';
import { quote, type SideFiles } from '../reading.ts';
import { entry, extensionOf, fault } from './container.ts';
import { createIO, WRAPS } from './io.ts';
import type { Views } from './views.ts';

export interface MaterialBinding {
  material: Material;
  /** The one set of texture coordinates that the cloth keeps. */
  texCoord: number;
  /** The maps that would need another. */
  unplaced: MapName[];
}

type Slot = [name: MapName, texture?: Texture | null, info?: TextureInfo | null];
type PictureOf = (texture: Texture) => Promise<Picture | undefined>;

const ALPHA_MODES = ['MASK', 'BLEND'] as const;

const transformOf = (info: TextureInfo) => info.getExtension<Transform>('KHR_texture_transform');
const texCoordOf = (info: TextureInfo) => transformOf(info)?.getTexCoord() ?? info.getTexCoord();
const wrapOf = (code: number) =>
  (Object.keys(WRAPS) as Wrap[]).find((wrap) => WRAPS[wrap] === code) ?? 'repeat';

function mapOf(picture: Picture, info: TextureInfo): TextureMap {
  const transform = transformOf(info);
  return {
    picture,
    wrap: [wrapOf(info.getWrapS()), wrapOf(info.getWrapT())],
    ...(transform && {
      transform: {
        offset: transform.getOffset(),
        rotation: transform.getRotation(),
        scale: transform.getScale(),
      },
    }),
  };
}

/** The library passes on whatever the JSON has in the place of a number. */
function checked(material: Material): Material {
  const { color, emissive, sheen, maps } = material;
  const { alpha, alphaCutoff, metallic, roughness, normalScale, occlusionStrength } = material;
  const placings = Object.values(maps).flatMap(({ transform: t }) =>
    t ? [t.offset[0], t.offset[1], t.rotation, t.scale[0], t.scale[1]] : [],
  );
  const numbers = [alpha, alphaCutoff, metallic, roughness, normalScale, occlusionStrength].concat(
    color,
    emissive,
    sheen ? [...pointAt(sheen.color, 0), sheen.roughness] : [],
    placings,
  );
  if (numbers.every(Number.isFinite)) return material;
  throw fault(`has a factor that is not a number, in material ${quote(material.name)}`);
}

async function bindingOf(source: Source, pictureOf: PictureOf): Promise<MaterialBinding> {
  const sheen = source.getExtension<Sheen>('KHR_materials_sheen');
  const glossy = source.getExtension<PBRSpecularGlossiness>('KHR_materials_pbrSpecularGlossiness');
  const glow = source.getExtension<EmissiveStrength>('KHR_materials_emissive_strength');
  const slots: Slot[] = [
    glossy
      ? ['color', glossy.getDiffuseTexture(), glossy.getDiffuseTextureInfo()]
      : ['color', source.getBaseColorTexture(), source.getBaseColorTextureInfo()],
    ['normal', source.getNormalTexture(), source.getNormalTextureInfo()],
    ['sheenColor', sheen?.getSheenColorTexture(), sheen?.getSheenColorTextureInfo()],
    ['sheenRoughness', sheen?.getSheenRoughnessTexture(), sheen?.getSheenRoughnessTextureInfo()],
    [
      'metallicRoughness',
      glossy ? null : source.getMetallicRoughnessTexture(),
      source.getMetallicRoughnessTextureInfo(),
    ],
    ['emissive', source.getEmissiveTexture(), source.getEmissiveTextureInfo()],
    ['occlusion', source.getOcclusionTexture(), source.getOcclusionTextureInfo()],
  ];
  const filled = slots.flatMap(([name, texture, info]) =>
    texture && info ? { name, texture, info } : [],
  );
  const texCoord = filled.length > 0 ? texCoordOf(filled[0].info) : 0;
  const maps: Material['maps'] = {};
  await Promise.all(
    filled.map(async ({ name, texture, info }) => {
      const picture = texCoordOf(info) === texCoord && (await pictureOf(texture));
      if (picture) maps[name] = mapOf(picture, info);
    }),
  );

  // These factors are mostly left at 1 for a map to scale. Without it, cloth would be metal or glow.
  const lacks = (name: MapName) => !maps[name] && filled.some((slot) => slot.name === name);
  const strength = lacks('emissive') ? 0 : (glow?.getEmissiveStrength() ?? 1);
  const color = glossy?.getDiffuseFactor() ?? source.getBaseColorFactor();
  const gloss = glossy?.getSpecularGlossinessTexture() ? 0 : glossy?.getGlossinessFactor();
  const material: Material = {
    name: String(source.getName() ?? ''),
    color: pointAt(color, 0),
    alpha: color[3] ?? 1,
    alphaMode: ALPHA_MODES.find((mode) => mode === source.getAlphaMode()) ?? 'OPAQUE',
    alphaCutoff: source.getAlphaCutoff(),
    metallic: glossy || lacks('metallicRoughness') ? 0 : source.getMetallicFactor(),
    roughness: gloss === undefined ? source.getRoughnessFactor() : 1 - gloss,
    emissive: scaled(source.getEmissiveFactor(), strength),
    normalScale: source.getNormalScale(),
    occlusionStrength: source.getOcclusionStrength(),
    ...(sheen && {
      sheen: { color: sheen.getSheenColorFactor(), roughness: sheen.getSheenRoughnessFactor() },
    }),
    maps,
  };
  const unplaced = filled
    .filter(({ info }) => texCoordOf(info) !== texCoord)
    .map(({ name }) => name);
  return { material: checked(material), texCoord, unplaced };
}

/** A plain image comes first, since every browser decodes it. KTX2 needs its decoder. */
function imageOf(texture: GLTF.ITexture): number | undefined {
  const [webp, avif, ktx] = ['EXT_texture_webp', 'EXT_texture_avif', 'KHR_texture_basisu'].map(
    (name) => extensionOf<GLTF.ITexture>(texture, name)?.source,
  );
  return texture.source ?? webp ?? avif ?? ktx;
}

/** The materials that are `wanted`, by their numbers. Only their pictures are fetched. */
export async function readMaterials(
  json: GLTF.IGLTF,
  wanted: readonly number[],
  views: Views,
  files: SideFiles,
): Promise<Map<number, MaterialBinding>> {
  if (wanted.length === 0) return new Map();
  // The library gets a stand-in for each texture's image.
  const textures = json.textures ?? [];
  const copy: GLTF.IGLTF = {
    asset: { version: '2.0' },
    extensionsUsed: json.extensionsUsed,
    materials: wanted.map((n) => entry(json.materials, n, 'material')),
    samplers: json.samplers,
    textures: textures.map(({ sampler }, source) => ({ sampler, source })),
    images: textures.map((_, n) => ({ uri: 'none', name: String(n) })),
  };
  const document = await createIO().readJSON({ json: copy, resources: { none: new Uint8Array() } });

  const load = once((n: number) => {
    const { name, uri, bufferView = -1 } = entry(json.images, n, 'image');
    const label = uri && !uri.startsWith('data:') ? uri : name || `image ${n}`;
    const read = () => (uri === undefined ? views.read(bufferView) : files.read(uri));
    // A view would keep the whole file in memory.
    return loadPicture(label, async () => (await read()).slice(), files.warn);
  });
  const pictureOf: PictureOf = async (texture) => {
    const image = imageOf(textures[Number(texture.getName())]);
    return image === undefined ? undefined : load(image);
  };
  const sources = document.getRoot().listMaterials();
  const bindings = await Promise.all(sources.map((source) => bindingOf(source, pictureOf)));
  return new Map(wanted.map((n, place) => [n, bindings[place]]));
}
