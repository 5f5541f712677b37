import type { EventDetails } from '../scene/protocol.ts';
import type { LoadDetail, Statistics } from '../scene/reports.ts';
import { make, setText } from './dom.ts';

interface StatsHost {
  addEventListener<Type extends keyof EventDetails>(
    type: Type,
    listener: (event: { detail: EventDetails[Type] }) => void,
  ): void;
}

function linesOf(report: LoadDetail | Statistics): [label: string, value: string | number][] {
  const size: ReturnType<typeof linesOf> = [
    ['vertices', report.vertices],
    ['triangles', report.triangles],
  ];
  if (!('steps' in report)) return size;
  const perStep = (total: number) => (total / Math.max(report.steps, 1)).toFixed(1);
  return [
    ...size,
    ['time', `${report.time.toFixed(2)} s`],
    ['step', `${report.stepMs.toFixed(1)} ms`],
    ['speed', `${report.realTimeRatio.toFixed(2)}×`],
    ['collision steps', perStep(report.collisionSteps)],
    ['hard phases', perStep(report.hardPhases)],
    ['contacts', report.contacts],
    ['guards', report.guards],
    ['stretch', `${(100 * (report.maxStretch - 1)).toFixed(1)}%`],
    ['GPU memory', `${(report.gpuBytes / 2 ** 20).toFixed(1)} MiB`],
  ];
}

/** The `stats` overlay. It keeps the latest report, so it is filled as soon as it is turned on. */
export class Stats {
  readonly node = make('pre', { part: 'stats', dir: 'ltr' });
  #loaded?: LoadDetail;
  #latest?: Statistics;
  #on = false;

  constructor(host: StatsHost) {
    const take = (loaded?: LoadDetail, latest?: Statistics) => {
      [this.#loaded, this.#latest] = [loaded, latest];
      this.show(this.#on);
    };
    host.addEventListener('load', ({ detail }) => take(detail));
    host.addEventListener('statistics', ({ detail }) => take(this.#loaded, detail));
    // A reset, or a recovery, has gone back to before the latest report.
    host.addEventListener('frame', ({ detail }) => {
      if (detail.step < (this.#latest?.step ?? 0)) take(this.#loaded);
    });
  }

  show(on: boolean): void {
    this.#on = on;
    const report = this.#latest ?? this.#loaded;
    const lines = on && report ? linesOf(report) : [];
    this.node.hidden = lines.length === 0;
    const text = lines.map(([label, value]) => label + `${value}`.padStart(22 - label.length));
    setText(this.node, text.join('\n'));
  }
}
