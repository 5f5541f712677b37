/** How each preset looks. The pitches are those of ordinary cloth of its kind, and the rest is chosen by eye. */
import * as gpu from '../generated/shaders.ts';
import type { StructValues } from '../gpu/struct.ts';
import type { FabricName } from '../scene/fabrics.ts';

export type Weave = StructValues<typeof gpu.WeaveLayout>;

export interface FabricLook {
  weave: Weave;
  roughness: number;
  /** A tinted highlight is what makes a fibre lustrous. */
  metallic?: number;
  anisotropy?: number;
  nap: number;
  translucency: number;
}

const MM = 0.001;

export const FABRIC_LOOKS: Record<FabricName, FabricLook> = {
  cotton: {
    weave: {
      pattern: gpu.PLAIN_WEAVE,
      pitch: 0.55 * MM,
      contrast: 0.22,
      relief: 0.35,
      slub: [2 * MM, 0.6 * MM],
      mottle: 0.06,
      cockle: 0.02,
    },
    ...{ roughness: 0.85, nap: 0.35, translucency: 0.12 },
  },
  silk: {
    weave: { pitch: 0.1 * MM, slub: [12 * MM, 0.3 * MM], mottle: 0.02, cockle: 0.008 },
    ...{ roughness: 0.36, metallic: 0.5, anisotropy: 0.55, nap: 0.1, translucency: 0.35 },
  },
  wool: {
    weave: {
      pattern: gpu.HERRINGBONE,
      pitch: 0.9 * MM,
      contrast: 0.22,
      relief: 0.25,
      paleness: 0.4,
      slub: [0.6 * MM, 0.8 * MM],
      mottle: 0.26,
      cockle: 0.12,
    },
    ...{ roughness: 1, nap: 0.9, translucency: 0.03 },
  },
  denim: {
    weave: {
      pattern: gpu.TWILL,
      pitch: 0.4 * MM,
      contrast: 0.34,
      relief: 0.35,
      paleness: 0.8,
      slub: [0.5 * MM, 6 * MM],
      mottle: 0.2,
      cockle: 0.03,
    },
    ...{ roughness: 0.9, nap: 0.25, translucency: 0 },
  },
  jersey: {
    weave: {
      pattern: gpu.KNIT,
      pitch: 1.5 * MM,
      contrast: 0.3,
      relief: 0.4,
      paleness: 0.3,
      slub: [4 * MM, 0.8 * MM],
      mottle: 0.08,
      cockle: 0,
    },
    ...{ roughness: 0.95, nap: 0.55, translucency: 0.15 },
  },
  polyester: {
    weave: {
      pattern: gpu.RIPSTOP,
      pitch: 0.25 * MM,
      contrast: 0.12,
      relief: 0.15,
      slub: [3 * MM, 3 * MM],
      mottle: 0.01,
      cockle: 0.025,
    },
    ...{ roughness: 0.5, metallic: 0.12, nap: 0.1, translucency: 0.3 },
  },
  leather: {
    weave: {
      pattern: gpu.PEBBLE,
      pitch: 2.2 * MM,
      contrast: 0.14,
      relief: 0.3,
      slub: [3 * MM, 3 * MM],
      mottle: 0.05,
      cockle: 0.04,
    },
    ...{ roughness: 0.4, nap: 0, translucency: 0 },
  },
};
