/** What a task is given besides its input. */
import type { Warn } from '../../scene/errors.ts';
import type { Progress } from '../download.ts';
import type { Decoders as MeshDecoders } from '../gltf/accessors.ts';
import type { Basis } from '../ktx2.ts';

export interface Listeners {
  signal: AbortSignal;
  warn: Warn;
  /** The share of the task that is done. */
  progress: Progress;
}

export interface Decoders extends MeshDecoders {
  basis(): Promise<Basis>;
}

export interface Context extends Listeners {
  decoders: Decoders;
}
