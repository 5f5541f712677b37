/** The materials of an export, for three.js. */
import {
  ClampToEdgeWrapping,
  Color,
  DoubleSide,
  MeshPhysicalMaterial,
  MirroredRepeatWrapping,
  RepeatWrapping,
  SRGBColorSpace,
  Texture,
  Vector2,
} from 'three';
import type { MapName, Material, TextureMap } from '../mesh/material.ts';
import { rowsOf } from '../render/looks.ts';

const WRAPS = {
  repeat: RepeatWrapping,
  'clamp-to-edge': ClampToEdgeWrapping,
  'mirror-repeat': MirroredRepeatWrapping,
};
const SLOTS = {
  color: ['map'],
  normal: ['normalMap'],
  metallicRoughness: ['metalnessMap', 'roughnessMap'],
  occlusion: ['aoMap'],
  emissive: ['emissiveMap'],
  sheenColor: ['sheenColorMap'],
  sheenRoughness: ['sheenRoughnessMap'],
} as const satisfies Record<MapName, readonly (keyof MeshPhysicalMaterial)[]>;

async function textureOf(name: MapName, map: TextureMap): Promise<Texture> {
  const options = { premultiplyAlpha: 'none', colorSpaceConversion: 'none' } as const;
  const texture = new Texture(await createImageBitmap(new Blob([map.picture.bytes]), options));
  const [a, b, c, , d, e, f] = rowsOf(map);
  texture.matrix.set(a, b, c, d, e, f, 0, 0, 1);
  [texture.wrapS, texture.wrapT] = map.wrap.map((wrap) => WRAPS[wrap]);
  if (['color', 'emissive', 'sheenColor'].includes(name)) texture.colorSpace = SRGBColorSpace;
  return Object.assign(texture, {
    flipY: false,
    matrixAutoUpdate: false,
    anisotropy: 8,
    needsUpdate: true,
  });
}

export async function materialOf(
  from: Material,
  vertexColors: boolean,
): Promise<MeshPhysicalMaterial> {
  const material = new MeshPhysicalMaterial({
    ...{
      name: from.name,
      side: DoubleSide,
      vertexColors,
      color: new Color(...from.color),
      opacity: from.alpha,
    },
    ...{
      transparent: from.alphaMode === 'BLEND',
      alphaTest: from.alphaMode === 'MASK' ? from.alphaCutoff : 0,
    },
    ...{
      metalness: from.metallic,
      roughness: from.roughness,
      emissive: new Color(...from.emissive),
    },
    ...{
      normalScale: new Vector2(from.normalScale, from.normalScale),
      aoMapIntensity: from.occlusionStrength,
    },
    ...(from.sheen && {
      sheen: 1,
      sheenColor: new Color(...from.sheen.color),
      sheenRoughness: from.sheen.roughness,
    }),
  });
  for (const [name, map] of Object.entries(from.maps) as [MapName, TextureMap][]) {
    const texture = await textureOf(name, map);
    for (const slot of SLOTS[name]) material[slot] = texture;
  }
  return material;
}

export function disposeMaterial(material: MeshPhysicalMaterial): void {
  for (const [slot] of Object.values(SLOTS)) {
    material[slot]?.dispose();
    (material[slot]?.image as ImageBitmap | undefined)?.close();
  }
  material.dispose();
}
