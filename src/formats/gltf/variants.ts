/** `KHR_materials_variants`. */
import type { GLTF } from '@gltf-transform/core';
import { PLAIN } from '../../mesh/material.ts';
import { once } from '../once.ts';
import { entry, extensionOf } from './container.ts';
import type { MaterialBinding } from './materials.ts';

const EXTENSION = 'KHR_materials_variants';

interface Mapping {
  material: number;
  variants: number[];
}

const mappingsOf = (primitive: GLTF.IMeshPrimitive) =>
  extensionOf<{ mappings?: Mapping[] }>(primitive, EXTENSION)?.mappings ?? [];

/** Every material that a primitive may have. */
export const materialsOf = (primitive: GLTF.IMeshPrimitive): number[] =>
  [primitive, ...mappingsOf(primitive)].flatMap(({ material }) => material ?? []);

/** Gives a primitive's material with its variants. Primitives that agree in all of those share one. */
export function withVariants(json: GLTF.IGLTF, bindings: ReadonlyMap<number, MaterialBinding>) {
  const declared = extensionOf<{ variants?: { name: string }[] }>(json, EXTENSION)?.variants;
  const bind = once((key: string): MaterialBinding | undefined => {
    const [number, mappings] = JSON.parse(key) as [number, Mapping[]];
    const usual = bindings.get(number);
    if (mappings.length === 0) return usual;
    const material = usual?.material ?? PLAIN;
    const variants = new Map(declared?.map(({ name }) => [String(name), material]));
    for (const mapping of mappings) {
      for (const n of mapping.variants) {
        variants.set(
          String(entry(declared, n, 'variant').name),
          bindings.get(mapping.material)?.material ?? PLAIN,
        );
      }
    }
    return { texCoord: 0, unplaced: [], ...usual, material: { ...material, variants } };
  });
  return (primitive: GLTF.IMeshPrimitive) =>
    bind(JSON.stringify([primitive.material ?? -1, mappingsOf(primitive)]));
}
