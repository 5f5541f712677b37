/** The one place where geometry and settings become a simulation. */
import { Relaxation } from '../dynamics/relaxation.ts';
import { joinPieces } from '../mesh/cloth.ts';
import { variantsIn } from '../mesh/variants.ts';
import type { Report } from '../scene/protocol.ts';
import type { LoadDetail } from '../scene/reports.ts';
import type { Settings } from '../scene/scene.ts';
import { inSlices } from '../scene/slices.ts';
import { checkRoomFor } from '../state/slots.ts';
import { carryOver } from './carry-over.ts';
import { matchScenes, RESAMPLED, type Geometry } from './load.ts';
import { BATCH, settle } from './settle.ts';
import { joinSeams, type Joined } from './join.ts';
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

/** How a scene reports, and what its simulations are given besides their state. */
class Wiring {
  /** While a simulation that takes over is opened, it does not repeat the warnings that have been `#said`. */
  isTakingOver = false;
  readonly #said = new Set<string>();

  constructor(
    readonly report: Report,
    private readonly overrides?: SimulationOptions,
  ) {}

  get options(): SimulationOptions {
    return {
      ...this.overrides,
      warn: (warning) => {
        if (!this.isTakingOver || !this.#said.has(warning.message)) this.report('warning', warning);
        this.#said.add(warning.message);
      },
      onSettled: (detail) => this.report('settled', detail),
    };
  }
}

const inputsOf = ({ scene, pieces }: Geometry) =>
  scene.pieces.map(({ transform }, p) => ({ ...pieces[p], ...pieces[p].joined, transform }));

/** A scene on a device. The caller calls its simulation's `prepare`, and in the end `destroy`. */
export class LoadedScene {
  /** Called when seams have been joined or opened again, which takes another simulation. The one before is destroyed next. */
  onRebuilt?: (start?: Saved) => void;

  static async build(
    device: GPUDevice,
    loaded: Geometry,
    settings: Settings,
    { signal, report, previous, overrides }: BuildOptions,
  ): Promise<LoadedScene> {
    signal.throwIfAborted();
    report('progress', { fraction: RESAMPLED, stage: 'prepare' });
    const { scene, shapes } = loaded;
    // What carries on may have been sewn since the load began.
    const kept = matchScenes(scene, previous?.geometry.scene).pieces;
    const pieces = loaded.pieces.map((piece, p) => ({
      ...piece,
      joined: previous?.geometry.pieces[kept[p]]?.joined,
    }));
    const geometry = { ...loaded, pieces };
    const triangles = pieces.reduce((sum, { mesh }) => sum + mesh.indices.length / 3, 0);
    checkRoomFor(device, triangles, shapes.length > 0);
    const span = (from: number, to: number) => (share: number) =>
      report('progress', { fraction: from + share * (to - from), stage: 'prepare' });
    const joining = joinPieces(inputsOf(geometry), previous?.simulation.gpuCloth.cloth.origin);
    const cloth = await inSlices(joining, signal, span(RESAMPLED, JOINED));
    const saved =
      previous && carryOver(await previous.simulation.save(), previous.geometry.scene, scene);
    signal.throwIfAborted();
    const progress = span(JOINED, PREPARED);
    const wiring = new Wiring(report, overrides);
    const options = { ...wiring.options, shapes, saved, signal, progress };
    const simulation = await Simulation.open(device, cloth, settings, options);
    report('progress', { fraction: PREPARED, stage: 'compile' });
    const isUnsettled = (previous?.isUnsettled ?? true) && settings.settle !== 0;
    return new LoadedScene(geometry, simulation, wiring, isUnsettled, saved);
  }

  private constructor(
    public geometry: Geometry,
    public simulation: Simulation,
    private readonly wiring: Wiring,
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

  /** Goes back to the start, and returns that unless it is the rest shape. Cloth is sewn and settles once for each value of `settle`. */
  async reset(signal: AbortSignal, report?: Report): Promise<Saved | undefined> {
    const asked = this.simulation.settings.settle;
    const progress = (share: number) =>
      report?.('progress', { fraction: UNSETTLED + (1 - UNSETTLED) * share, stage: 'settle' });
    if (this.drape?.settle !== asked) this.drape = undefined;
    if (!this.drape && this.geometry.pieces.some(({ joined }) => joined))
      await this.#rebuild([], signal);
    if (asked !== 0 && !this.drape) {
      if (this.simulation.step > 0 || !this.isUnsettled) await this.simulation.reset();
      await this.sew(signal);
      this.drape = { settle: asked, saved: await settle(this.simulation, signal, progress) };
    }
    await this.simulation.reset(this.drape?.saved);
    this.isUnsettled = false;
    return this.drape?.saved;
  }

  /** Steps until no seam is open. */
  async sew(signal: AbortSignal): Promise<void> {
    while (this.simulation.isSewing) {
      signal.throwIfAborted();
      await this.simulation.advance(BATCH);
      await this.joinIfDue(signal);
    }
  }

  /** To be called between time steps, with none under way. */
  async joinIfDue(signal: AbortSignal): Promise<void> {
    const { simulation, geometry, wiring } = this;
    if (!simulation.isDueToJoin) return;
    const joins = await joinSeams(simulation, signal, (warning) =>
      wiring.report('warning', warning),
    );
    const saved = await simulation.save();
    const pieces = saved.pieces.map((piece, p) => (joins[p] ? undefined : piece));
    const joined = geometry.pieces.map((piece, p) => joins[p] ?? piece.joined);
    await this.#rebuild(joined, signal, { ...saved, pieces });
    this.simulation.world.relaxation = new Relaxation(joins.map(Boolean));
  }

  async #rebuild(
    joined: readonly (Joined | undefined)[],
    signal: AbortSignal,
    saved?: Saved,
  ): Promise<void> {
    const { simulation: old, wiring } = this;
    const pieces = this.geometry.pieces.map((piece, p) => ({ ...piece, joined: joined[p] }));
    const geometry = { ...this.geometry, pieces };
    const cloth = await inSlices(joinPieces(inputsOf(geometry), old.gpuCloth.cloth.origin), signal);
    const { shapes } = geometry;
    const options = { ...wiring.options, shapes, saved, signal, continues: saved && old };
    const { device } = old.gpuCloth.memory;
    wiring.isTakingOver = true;
    const simulation = await Simulation.open(device, cloth, old.settings, options).finally(
      () => (wiring.isTakingOver = false),
    );
    try {
      await simulation.prepare();
      signal.throwIfAborted();
      simulation.configure(old.settings);
    } catch (cause) {
      simulation.destroy();
      throw cause;
    }
    [this.geometry, this.simulation] = [geometry, simulation];
    this.onRebuilt?.(saved);
    old.destroy();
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
    const wiring = new Wiring(report);
    const options = { ...wiring.options, shapes: geometry.shapes, saved };
    const simulation = await Simulation.open(device, gpuCloth.cloth, settings, options);
    return new LoadedScene(geometry, simulation, wiring, this.isUnsettled, saved, this.drape);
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
}
