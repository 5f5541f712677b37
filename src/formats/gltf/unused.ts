/** What a glTF file has that the cloth does without. */
import type { GLTF } from '@gltf-transform/core';
import { paintKey } from '../../mesh/paint.ts';
import { quote, type Choice } from '../reading.ts';
import type { MaterialBinding } from './materials.ts';
import { hasLines, hasTriangles, type Part } from './plan.ts';

const GEOMETRY =
  /^(KHR_(draco_mesh_compression|mesh_quantization|node_visibility)|(KHR|EXT)_meshopt_compression|EXT_mesh_gpu_instancing)$/;
const LOOKS =
  /^(KHR_materials_(sheen|variants|emissive_strength|pbrSpecularGlossiness)|KHR_texture_(transform|basisu)|EXT_texture_(webp|avif))$/;

/** `dressed` are the parts whose materials are wanted. With none, only what bears on the shape is listed. */
export function unusedIn(
  json: GLTF.IGLTF,
  dressed: readonly Part[],
  bindings: ReadonlyMap<number, MaterialBinding>,
  choices: readonly Choice[],
): string[] {
  const painted = choices.flatMap((choice) => choice.painted ?? []).map(paintKey);
  const isRead = (name: string) =>
    GEOMETRY.test(name) ||
    LOOKS.test(name) ||
    (dressed.length === 0 && /_(materials|texture|lights)_/.test(name));
  const extensions = (json.extensionsUsed ?? []).filter((name) => !isRead(name));
  const layers = dressed.flatMap(({ primitive: { attributes, material = -1 } }) => {
    const used = [`TEXCOORD_${bindings.get(material)?.texCoord ?? 0}`, 'COLOR_0'];
    return Object.keys(attributes).filter(
      (name) =>
        /^(TEXCOORD|COLOR)_/.test(name) &&
        !used.includes(name) &&
        !painted.includes(paintKey(name)),
    );
  });
  const primitives = (json.meshes ?? []).flatMap((mesh) => mesh.primitives);
  return [
    ...extensions.map((name) => `the extension ${quote(name)}`),
    ...[...new Set(layers)].map(
      (name) => `a second set of ${name[0] === 'T' ? 'UVs' : 'colours'}, ${name}`,
    ),
    ...[...bindings.values()].flatMap(({ material, unplaced }) =>
      unplaced.map((map) => `the ${map} map of ${quote(material.name)} on another set of UVs`),
    ),
    ...(primitives.every(
      (each) => hasTriangles(each) || (hasLines(each) && choices.some(({ lined }) => lined)),
    )
      ? []
      : ['a set of lines or points']),
    ...(json.animations?.length && !choices.some(({ rigged }) => rigged) ? ['animation'] : []),
  ];
}
