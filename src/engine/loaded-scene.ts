/** The one place where geometry and settings become a simulation. */
import { exportDrape } from '../formats/export.ts';
import { joinPieces } from '../mesh/cloth.ts';
import { variantsIn } from '../mesh/variants.ts';
import type { Warn } from '../scene/errors.ts';
import type { Report } from '../scene/protocol.ts';
import type { LoadDetail } from '../scene/reports.ts';
import type { Settings } from '../scene/scene.ts';
import { inSlices } from '../scene/slices.ts';
import { readDrape } from '../state/drape.ts';
import { checkRoomFor } from '../state/slots.ts';
import { carryOver } from './carry-over.ts';
import { RESAMPLED, type Geometry } from './load.ts';
import { settle } from './settle.ts';
import { Simulation, type SimulationOptions } from './simulation.ts';
import type { Saved } from './start.ts';

/** How far the progress of a load is once its pieces are joined, and once only its shaders are left. */
const JOINED = 0.8;
const PREPARED = 0.95;
/** How far it is in a load that has yet to settle, which takes longest. */
const UNSETTLED = 0.4;

/** `report` for a load with those settings. */
export const leavingRoomToSettle =
  (report: Report, { settle }: Settings): Report =>
  (type, detail) => {
    const isEarly = settle !== 0 && 'stage' in detail && !['settle', 'done'].includes(detail.stage);
    report(type, isEarly ? { ...detail, fraction: UNSETTLED * detail.fraction } : detail);
  };

export interface BuildOptions {
  signal: AbortSignal;
  /** Takes the progress, and the simulation's events for as long as it runs. */
  report: Report;
  /** What is unchanged since this scene carries on from it. It must stand still meanwhile. */
  previous?: LoadedScene;
  /** A solver or buffer sizes in place of the usual, for tests and experiments. */
  overrides?: SimulationOptions;
}

const listenersOf = (report: Report): SimulationOptions => ({
  warn: (warning) => report('warning', warning),
  onSettled: (detail) => report('settled', detail),
});

/** A scene on a device. The caller calls its simulation's `prepare`, and in the end `destroy`. */
export class LoadedScene {
  static async build(
    device: GPUDevice,
    geometry: Geometry,
    settings: Settings,
    { signal, report, previous, overrides }: BuildOptions,
  ): Promise<LoadedScene> {
    signal.throwIfAborted();
    report('progress', { fraction: RESAMPLED, stage: 'prepare' });
    const { scene, pieces, shapes } = geometry;
    const inputs = scene.pieces.map(({ transform }, p) => ({ ...pieces[p], transform }));
    const triangles = pieces.reduce((sum, { mesh }) => sum + mesh.indices.length / 3, 0);
    checkRoomFor(device, triangles, shapes.length > 0);
    const span = (from: number, to: number) => (share: number) =>
      report('progress', { fraction: from + share * (to - from), stage: 'prepare' });
    const joining = joinPieces(inputs, previous?.simulation.gpuCloth.cloth.origin);
    const cloth = await inSlices(joining, signal, span(RESAMPLED, JOINED));
    const saved =
      previous && carryOver(await previous.simulation.save(), previous.geometry.scene, scene);
    signal.throwIfAborted();
    const progress = span(JOINED, PREPARED);
    const options = { ...overrides, shapes, saved, signal, progress, ...listenersOf(report) };
    const simulation = await Simulation.open(device, cloth, settings, options);
    report('progress', { fraction: PREPARED, stage: 'compile' });
    const isUnsettled = (previous?.isUnsettled ?? true) && settings.settle !== 0;
    return new LoadedScene(geometry, simulation, isUnsettled, saved);
  }

  private constructor(
    readonly geometry: Geometry,
    readonly simulation: Simulation,
    /** Whether its load has yet to `reset` it, so that it starts draped. */
    public isUnsettled: boolean,
    private start?: Saved,
    /** Where it has settled, and for what value of `settle`. */
    private drape?: { settle: Settings['settle']; saved: Saved },
  ) {}

  /** The positions at which it has settled, if it has. */
  get draped(): Float32Array | undefined {
    return this.drape?.saved.pieces[0]?.from.positions;
  }

  /** Goes back to the start, and returns that unless it is the rest shape. Cloth settles once for each value of `settle`. */
  async reset(signal?: AbortSignal, report?: Report): Promise<Saved | undefined> {
    const { simulation } = this;
    const asked = simulation.settings.settle;
    const progress = (share: number) =>
      report?.('progress', { fraction: UNSETTLED + (1 - UNSETTLED) * share, stage: 'settle' });
    if (this.drape?.settle !== asked) this.drape = undefined;
    if (asked !== 0 && !this.drape) {
      if (simulation.step > 0 || !this.isUnsettled) await simulation.reset();
      this.drape = { settle: asked, saved: await settle(simulation, signal, progress) };
    }
    await simulation.reset(this.drape?.saved);
    this.isUnsettled = false;
    return this.drape?.saved;
  }

  /** What the simulation has started from, unless it was the rest shape. It is large, so it is given only once. */
  takeStart(): Saved | undefined {
    const { start } = this;
    this.start = undefined;
    return start;
  }

  /** The same scene on another device, from a checkpoint. */
  async restore(device: GPUDevice, saved: Saved, report: Report): Promise<LoadedScene> {
    const { geometry } = this;
    const { gpuCloth, settings } = this.simulation;
    const options = { shapes: geometry.shapes, saved, ...listenersOf(report) };
    const simulation = await Simulation.open(device, gpuCloth.cloth, settings, options);
    return new LoadedScene(geometry, simulation, this.isUnsettled, saved, this.drape);
  }

  /** Sends the last events of the load, and returns its `load` detail. */
  announce(report: Report): LoadDetail {
    const { tangles, gpuCloth } = this.simulation;
    const { positions, indices, pieces } = gpuCloth.cloth;
    const clips = this.geometry.shapes.flatMap(({ rig }) => rig?.skeleton.clips ?? []);
    const detail = {
      vertices: positions.length / 3,
      triangles: indices.length / 3,
      sourceTriangles: pieces.reduce(
        (sum, { source }) => sum + (source.original ?? source).indices.length / 3,
        0,
      ),
      intersections: tangles.crossings + tangles.colliderCrossings,
      variants: variantsIn(gpuCloth.cloth, this.geometry.shapes),
      animations: [...new Set(clips.map(({ name }) => name))],
    };
    if (tangles.any) report('warning', { code: 'intersections', message: tangles.description });
    report('progress', { fraction: 1, stage: 'done' });
    report('load', detail);
    return detail;
  }

  /** Reads the cloth as it is now. The function that it gives writes the file, and needs no GPU. */
  async readForExport(signal: AbortSignal) {
    const { gpuCloth, settings } = this.simulation;
    const drape = await readDrape(gpuCloth, settings.pieces, signal);
    return (format: 'glb' | 'obj', warn?: Warn) =>
      exportDrape(drape, settings, format, signal, warn);
  }
}
