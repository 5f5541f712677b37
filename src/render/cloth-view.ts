import type { Box } from '../geometry/surface.ts';
import type { ColliderShape } from '../mesh/collider-shape.ts';
import type { SafeSkin } from '../safety/safe-skin.ts';
import type { Settings } from '../scene/scene.ts';
import type { Body } from '../state/body.ts';
import type { GpuCloth } from '../state/gpu-cloth.ts';
import type { Pins } from '../state/pins.ts';

export type DrawnCloth = Pick<GpuCloth, 'memory' | 'cloth' | 'slots' | 'buffers' | 'attach'>;

/** What drawing may know of a simulation. Its buffers cannot move the cloth. */
export interface ClothView {
  readonly settings: Settings;
  readonly gpuCloth: DrawnCloth;
  readonly colliders: {
    readonly shapes: readonly ColliderShape[];
    readonly bodies: readonly Pick<Body, 'way'>[];
  };
  readonly stages: {
    readonly safety: { readonly skin?: Pick<SafeSkin, 'deforms' | 'layout' | 'shared'> };
  };
  /** The box of each collider at the start. */
  readonly obstacles: readonly Box[];
  readonly world: {
    readonly floor: number | undefined;
    readonly pins: Pick<Pins, 'owners' | 'holds'>;
  };
}
