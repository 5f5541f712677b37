export type ErrorCode =
  'no-webgpu' | 'worker' | 'fetch' | 'format' | 'empty' | 'too-large' | 'device-lost';

export type WarningCode =
  | 'attribute'
  | 'units'
  | 'missing-file'
  | 'intersections'
  | 'over-constrained'
  | 'range'
  | 'slow'
  | 'ignored';

export interface ErrorDetail {
  /** For programs. */
  code: ErrorCode;
  /** Names the cause, for people. */
  message: string;
}

export interface WarningDetail {
  /** For programs. */
  code: WarningCode;
  /** Names the cause, for people. */
  message: string;
}

export type Warn = (warning: WarningDetail) => void;

/** A failure that a page can act on: `code` is for programs, `message` names the cause. */
export class ClothError extends Error implements ErrorDetail {
  override readonly name = 'ClothError';

  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

export function messageOf(cause: unknown): string {
  return cause instanceof Error ? cause.message : String(cause);
}

/** Plain data for any thrown value. One that we did not foresee counts as the worker's failure. */
export function describeError(cause: unknown): ErrorDetail {
  return { code: cause instanceof ClothError ? cause.code : 'worker', message: messageOf(cause) };
}
