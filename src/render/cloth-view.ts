import type { Box } from '../geometry/surface.ts';
import type { Cloth } from '../mesh/cloth.ts';
import type { Settings } from '../scene/scene.ts';

/** What framing a picture reads of a simulation. It can change nothing. */
export interface ClothView {
  readonly settings: Settings;
  readonly gpuCloth: { readonly cloth: Cloth };
  /** The box of each collider at the start. */
  readonly obstacles: readonly Box[];
  readonly world: {
    readonly floor: number | undefined;
    readonly pins: { readonly owners: Uint16Array };
  };
}
