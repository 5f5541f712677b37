/** What the element and its worker say to one another. */
import type { ExportRequest } from './arguments.ts';
import type { ErrorDetail, WarningDetail } from './errors.ts';
import type {
  FrameDetail,
  LoadDetail,
  ProgressDetail,
  SettledDetail,
  Snapshot,
  Statistics,
  SnapshotOptions,
} from './reports.ts';
import type { Scene, Settings } from './scene.ts';
import type { Gesture, Pair, Viewing } from './viewing.ts';

/** The element's events, by name, with their details. */
export interface EventDetails {
  /** A load has advanced. */
  progress: ProgressDetail;
  /** The cloth is ready. */
  load: LoadDetail;
  /** Once per frame, also while the cloth sleeps and nothing is drawn. */
  frame: FrameDetail;
  /** All cloth has come to rest, and [sleeps](element.md#sleep) until something changes. */
  settled: SettledDetail;
  /** About four times a second, and after `step()`. */
  statistics: Statistics;
  /** Something was ignored, guessed or cannot be met. The cloth carries on. */
  warning: WarningDetail;
  /** A load or the simulation failed. */
  error: ErrorDetail;
}

export type Report = <Type extends keyof EventDetails>(
  type: Type,
  detail: EventDetails[Type],
) => void;

/**
 * An event from the worker. `load` numbers the load that it belongs to. Events travel on the same
 * channel as Comlink's answers, so a method resolves after the events that it caused.
 */
type EventMessage = {
  [Type in keyof EventDetails]: { load: number; type: Type; detail: EventDetails[Type] };
}[keyof EventDetails];

/** `shown` says whether there is cloth in the picture. `canvas` asks for a new one to be attached. */
export type Message = EventMessage | { type: 'shown'; detail: boolean } | { type: 'canvas' };

/** A thrown error loses its code on the way between threads, so failures are returned. */
export type Result<T> = { value: T } | { error: ErrorDetail };

export interface WorkerApi {
  attach(canvas: OffscreenCanvas): void;
  resize(size: readonly [width: number, height: number]): void;
  configure(settings: Settings, viewing: Viewing): void;
  /** A frame of the page, at so many milliseconds since 1970. */
  tick(time: number): void;
  /** Replaces the scene. It ends in a `load` or an `error` event, unless another load comes first. */
  load(number: number, scene: Scene, settings: Settings): void;
  moveCamera(gesture: Gesture, eased: boolean): void;
  /** Takes the cloth at a place in the picture, or within `reach` picture heights of it, if there is any. */
  grab(place: Pair, reach: number): Promise<Result<boolean>>;
  /** `by` is the whole way since the grab. */
  drag(by: Pair): void;
  release(): void;
  reset(): Promise<Result<void>>;
  step(count: number): Promise<Result<Statistics>>;
  snapshot(options: SnapshotOptions): Promise<Result<Snapshot>>;
  countIntersections(): Promise<Result<number>>;
  toBlob(): Promise<Result<Blob>>;
  export(request: ExportRequest): Promise<Result<Blob>>;
}
