/** The materials that a file offers in place of its usual ones. */
import type { Warn } from '../scene/errors.ts';
import type { Cloth } from './cloth.ts';
import type { ColliderShape } from './collider-shape.ts';
import type { Material } from './material.ts';

export const variantOf = (material: Material | undefined, name?: string): Material | undefined =>
  (name !== undefined && material?.variants?.get(name)) || material;

export function variantsIn({ pieces }: Cloth, shapes: readonly ColliderShape[]): string[] {
  const palettes = [...pieces, ...shapes.map(({ drawn }) => drawn)].flatMap(
    (each) => each?.palette ?? [],
  );
  return [...new Set(palettes.flatMap((material) => [...(material?.variants?.keys() ?? [])]))];
}

/** Warns of a `name` that is not among those `offered`. */
export function checkVariant(
  name: string | undefined,
  offered: readonly string[],
  warn: Warn,
): void {
  if (name === undefined || offered.includes(name)) return;
  const choice =
    offered.length > 0
      ? `It must be one of ${offered.join(', ')}.`
      : 'No file of the scene has variants.';
  warn({ code: 'attribute', message: `variant-name="${name}" is ignored. ${choice}` });
}
