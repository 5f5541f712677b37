/** What the element and its worker say to one another. */
import type { ErrorDetail, WarningDetail } from './errors.ts';
import type { FrameDetail, LoadDetail, ProgressDetail, Snapshot, Statistics } from './reports.ts';
import type { Scene, Settings } from './scene.ts';

/** The element's events, by name, with their details. */
export interface EventDetails {
  progress: ProgressDetail;
  load: LoadDetail;
  frame: FrameDetail;
  statistics: Statistics;
  warning: WarningDetail;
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
export type Message = {
  [Type in keyof EventDetails]: { load: number; type: Type; detail: EventDetails[Type] };
}[keyof EventDetails];

/** A thrown error loses its code on the way between threads, so failures are returned. */
export type Result<T> = { value: T } | { error: ErrorDetail };

export interface WorkerApi {
  attach(canvas: OffscreenCanvas): void;
  resize(width: number, height: number): void;
  configure(settings: Settings, playing: boolean): void;
  /** Replaces the scene. It ends in a `load` or an `error` event, unless another load comes first. */
  load(number: number, scene: Scene, settings: Settings): void;
  reset(): Promise<Result<void>>;
  step(count: number): Promise<Result<Statistics>>;
  snapshot(): Promise<Result<Snapshot>>;
  countIntersections(): Promise<Result<number>>;
}
