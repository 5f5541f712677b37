import { Document, type Texture, type TextureInfo } from '@gltf-transform/core';
import {
  KHRMaterialsEmissiveStrength,
  KHRMaterialsSheen,
  KHRTextureTransform,
} from '@gltf-transform/extensions';
import { pointAt, scaled, type Vector } from '../../geometry/vector.ts';
import { saturate, type MapName, type Material, type Picture } from '../../mesh/material.ts';
import { once } from '../once.ts';
import { valuesAt, type ExportMesh } from '../export-mesh.ts';
import type { Bytes } from '../reading.ts';
import { indexCorners } from '../render-layout.ts';
import { animate } from './animate.ts';
import { createIO, WRAPS } from './io.ts';

const rgb = ([r, g, b]: Vector): [number, number, number] => [
  saturate(r),
  saturate(g),
  saturate(b),
];

function addMaterial(document: Document, from: Material, textureOf: (picture: Picture) => Texture) {
  const glow = Math.max(...from.emissive, 1);
  const material = document
    .createMaterial(from.name)
    .setDoubleSided(true)
    .setBaseColorFactor([...rgb(from.color), saturate(from.alpha)])
    .setAlphaMode(from.alphaMode)
    .setAlphaCutoff(saturate(from.alphaCutoff))
    .setMetallicFactor(saturate(from.metallic))
    .setRoughnessFactor(saturate(from.roughness))
    .setEmissiveFactor(rgb(scaled(from.emissive, 1 / glow)))
    .setNormalScale(from.normalScale)
    .setOcclusionStrength(saturate(from.occlusionStrength));

  /** `attach` gives the texture to its slot, and returns the slot's settings. */
  const addMap = (name: MapName, attach: (texture: Texture) => TextureInfo | null) => {
    const map = from.maps[name];
    const info = map && attach(textureOf(map.picture));
    if (!info) return;
    info.setWrapS(WRAPS[map.wrap[0]]).setWrapT(WRAPS[map.wrap[1]]);
    if (!map.transform) return;
    const { offset, rotation, scale } = map.transform;
    const transform = document.createExtension(KHRTextureTransform).createTransform();
    transform
      .setOffset([...offset])
      .setRotation(rotation)
      .setScale([...scale]);
    info.setExtension(transform.extensionName, transform);
  };
  addMap('color', (t) => material.setBaseColorTexture(t).getBaseColorTextureInfo());
  addMap('normal', (t) => material.setNormalTexture(t).getNormalTextureInfo());
  addMap('occlusion', (t) => material.setOcclusionTexture(t).getOcclusionTextureInfo());
  addMap('emissive', (t) => material.setEmissiveTexture(t).getEmissiveTextureInfo());
  addMap('metallicRoughness', (t) =>
    material.setMetallicRoughnessTexture(t).getMetallicRoughnessTextureInfo(),
  );
  if (glow > 1) {
    const strength = document
      .createExtension(KHRMaterialsEmissiveStrength)
      .createEmissiveStrength();
    material.setExtension(strength.extensionName, strength.setEmissiveStrength(glow));
  }
  if (from.sheen) {
    const sheen = document.createExtension(KHRMaterialsSheen).createSheen();
    sheen.setSheenColorFactor(rgb(from.sheen.color));
    sheen.setSheenRoughnessFactor(saturate(from.sheen.roughness));
    addMap('sheenColor', (t) => sheen.setSheenColorTexture(t).getSheenColorTextureInfo());
    addMap('sheenRoughness', (t) =>
      sheen.setSheenRoughnessTexture(t).getSheenRoughnessTextureInfo(),
    );
    material.setExtension(sheen.extensionName, sheen);
  }
  return material;
}

function addPrimitive(
  document: Document,
  piece: ExportMesh,
  { cornerOf, list }: ReturnType<typeof indexCorners>,
) {
  const { positions, indices, normals, uvs, colors } = piece;
  const uvAt = (corner: number) =>
    valuesAt(uvs, 2, corner).map((value, k) => (k ? 1 - value : value));
  const attributes = [
    { name: 'POSITION', at: (corner: number) => pointAt(positions, indices[corner]) },
    { name: 'NORMAL', at: (corner: number) => valuesAt(normals, 3, corner) },
    { name: 'TEXCOORD_0', at: uvAt },
    { name: 'COLOR_0', at: (corner: number) => valuesAt(colors, 3, corner).map(saturate) },
  ];
  const [buffer] = document.getRoot().listBuffers();
  const accessor = () => document.createAccessor('', buffer);
  // The largest index of a type is not allowed.
  const Indices = cornerOf.length < 2 ** 16 ? Uint16Array : Uint32Array;
  const primitive = document.createPrimitive().setIndices(accessor().setArray(new Indices(list)));
  for (const { name, at } of attributes) {
    const values = new Float32Array(cornerOf.flatMap(at));
    const type = values.length === 2 * cornerOf.length ? 'VEC2' : 'VEC3';
    if (values.length > 0) primitive.setAttribute(name, accessor().setType(type).setArray(values));
  }
  return primitive;
}

/** A node for each piece, and in it a primitive for each material. Pictures are PNG or JPEG. */
export function writeGlb(pieces: readonly ExportMesh[]): Promise<Bytes> {
  const document = new Document();
  document.createBuffer();
  const scene = document.createScene();
  document.getRoot().setDefaultScene(scene).getAsset().generator = 'cloth-sim';
  const textureOf = once(({ name, mimeType, bytes }: Picture) =>
    document.createTexture(name).setMimeType(mimeType).setImage(bytes),
  );
  for (const piece of pieces) {
    const mesh = document.createMesh(piece.name);
    const parts = piece.parts.map(({ material, corners }) => ({
      material,
      ...indexCorners(piece, corners),
    }));
    for (const part of parts) {
      const primitive = addPrimitive(document, piece, part);
      mesh.addPrimitive(primitive.setMaterial(addMaterial(document, part.material, textureOf)));
    }
    const node = document.createNode(piece.name).setMesh(mesh);
    scene.addChild(node);
    if (piece.motion)
      animate(
        document,
        node,
        piece,
        piece.motion,
        parts.map(({ cornerOf }) => cornerOf),
      );
  }
  return createIO().writeBinary(document);
}
