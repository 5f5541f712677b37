import { Logger, WebIO } from '@gltf-transform/core';
import {
  KHRMaterialsEmissiveStrength,
  KHRMaterialsPBRSpecularGlossiness,
  KHRMaterialsSheen,
  KHRMeshQuantization,
  KHRTextureTransform,
} from '@gltf-transform/extensions';
import type { Wrap } from '../../mesh/material.ts';

export const WRAPS = {
  repeat: 10497,
  'clamp-to-edge': 33071,
  'mirror-repeat': 33648,
} as const satisfies Record<Wrap, number>;

/** It is only ever handed bytes, and fetches nothing. */
export const createIO = (): WebIO =>
  new WebIO()
    .setLogger(new Logger(Logger.Verbosity.SILENT))
    .registerExtensions([
      KHRMaterialsEmissiveStrength,
      KHRMaterialsPBRSpecularGlossiness,
      KHRMaterialsSheen,
      KHRMeshQuantization,
      KHRTextureTransform,
    ]);
