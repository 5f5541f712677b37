/** How a file says that its surface looks, in the terms of glTF's metallic-roughness model. */
import type { Vector } from '../geometry/vector.ts';

export type Wrap = 'repeat' | 'clamp-to-edge' | 'mirror-repeat';

/** An image file, not yet decoded. Maps that use the same image share this object. */
export interface Picture {
  /** For messages and exports. */
  name: string;
  mimeType: string;
  bytes: Uint8Array<ArrayBuffer>;
}

export interface TextureMap {
  picture: Picture;
  wrap: readonly [u: Wrap, v: Wrap];
  /** As in `KHR_texture_transform`, so it applies to (u, 1 − v). The rotation is in radians. */
  transform?: {
    offset: readonly [number, number];
    rotation: number;
    scale: readonly [number, number];
  };
}

export type MapName =
  | 'color'
  | 'normal'
  | 'metallicRoughness'
  | 'occlusion'
  | 'emissive'
  | 'sheenColor'
  | 'sheenRoughness';

/** Colours are linear, and each factor multiplies its map. */
export interface Material {
  name: string;
  color: Vector;
  alpha: number;
  alphaMode: 'OPAQUE' | 'MASK' | 'BLEND';
  alphaCutoff: number;
  metallic: number;
  roughness: number;
  emissive: Vector;
  normalScale: number;
  occlusionStrength: number;
  /** Left out where the file says nothing of it. */
  sheen?: { color: Vector; roughness: number };
  maps: Partial<Record<MapName, TextureMap>>;
  /** What takes its place under each `variant-name`. */
  variants?: ReadonlyMap<string, Material>;
}

/** The nearest number from 0 to 1, which is the range of most factors. */
export const saturate = (value: number) => Math.min(Math.max(value, 0), 1) || 0;

/** White, matt and opaque. */
export const PLAIN: Material = {
  name: '',
  color: [1, 1, 1],
  alpha: 1,
  alphaMode: 'OPAQUE',
  alphaCutoff: 0.5,
  metallic: 0,
  roughness: 0.85,
  emissive: [0, 0, 0],
  normalScale: 1,
  occlusionStrength: 1,
  maps: {},
};

export const COLLIDER_MATERIAL: Material = { ...PLAIN, color: [0.55, 0.54, 0.52], roughness: 0.55 };

/** By material number. Triangles whose number has no entry have no material of their own. */
export type Palette = readonly (Material | undefined)[];

/** Pieces with no colour of their own take these in turn. */
const DEFAULT_COLORS: readonly Vector[] = [
  [0.5, 0.085, 0.06],
  [0.06, 0.17, 0.36],
  [0.62, 0.38, 0.07],
  [0.1, 0.28, 0.16],
  [0.28, 0.12, 0.3],
];

export const defaultColorOf = (piece: number): Vector =>
  DEFAULT_COLORS[piece % DEFAULT_COLORS.length];
