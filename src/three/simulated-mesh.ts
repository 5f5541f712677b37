import { BufferGeometry, Mesh, Vector3, type Material, type MeshPhysicalMaterial } from 'three';
import type { LoadedScene } from '../engine/loaded-scene.ts';
import { RunningCloth } from '../engine/running-cloth.ts';
import type { Simulation } from '../engine/simulation.ts';
import { lookOf, uvsOf } from '../formats/export-look.ts';
import { dressDrape } from '../formats/export.ts';
import { panelAt } from '../mesh/panels.ts';
import { VertexStream, type Run } from './vertex-stream.ts';
import { checkStepCount } from '../scene/arguments.ts';
import type { Warn } from '../scene/errors.ts';
import { panelsOf, type Settings } from '../scene/scene.ts';
import { drawnPieceOf } from '../state/drawn-meshes.ts';
import type { ClothMesh, ClothMeshOptions, ThreeDescription } from './api.ts';
import { Drivers } from './drivers.ts';
import { linkTo, StreamedGeometry, type Link } from './link.ts';
import { disposeMaterial, materialOf } from './materials.ts';

/** The most time steps in a frame. With more, a slow frame makes the next one slower. */
const MOST_STEPS = 4;

/** All of the settings that a look depends on. */
const looksIn = ({ pieces, variant }: Settings): string =>
  JSON.stringify([variant, pieces.flatMap(panelsOf)], (key, value: unknown) =>
    ['fabric', 'pins', 'panels', 'thickness'].includes(key) ? undefined : value,
  );

export class SimulatedMesh
  extends Mesh<BufferGeometry, Material | Material[]>
  implements ClothMesh
{
  cloth!: RunningCloth;
  readonly #drivers = new Drivers(this);
  readonly #link: Link;
  readonly #warn: Warn;
  /** The user's. */
  readonly #material?: Material;
  #description: ThreeDescription;
  #shown?: { simulation: Simulation; stream: VertexStream; looks: string; runs?: readonly Run[] };
  /** Those that it has made, by piece and material number. */
  #materials = new Map<string, MeshPhysicalMaterial>();
  /** Seconds that have yet to be simulated. */
  #due = 0;
  #isBusy = false;
  #isDisposed = false;

  static async create(
    renderer: object,
    description: ThreeDescription,
    { material, ...options }: ClothMeshOptions,
  ) {
    const link = await linkTo(renderer);
    const warn: Warn =
      options.onWarning ?? (({ message }) => console.warn(`cloth-sim: ${message}`));
    const mesh = new SimulatedMesh(link, description, warn, material);
    mesh.cloth = await RunningCloth.create(
      link.device,
      mesh.#drivers.resolve(description),
      options,
    );
    try {
      await RunningCloth.drive(mesh.cloth, undefined, mesh.#show);
      return mesh;
    } catch (cause) {
      mesh.dispose();
      throw cause;
    }
  }

  private constructor(link: Link, description: ThreeDescription, warn: Warn, material?: Material) {
    super(new BufferGeometry(), material ?? []);
    [this.#link, this.#description, this.#warn, this.#material] = [
      link,
      description,
      warn,
      material,
    ];
    this.castShadow = this.receiveShadow = true;
    this.frustumCulled = false;
  }

  advance(seconds: number): void {
    if (!(seconds >= 0)) throw new RangeError(`advance() takes seconds, not ${seconds}.`);
    if (this.#isDisposed) return;
    const { timestep } = RunningCloth.simulationOf(this.cloth).settings;
    this.#due = Math.min(this.#due + seconds, MOST_STEPS * timestep);
    const steps = Math.round(this.#due / timestep);
    if (this.#isBusy || steps === 0) return;
    // Steps that divide the frame evenly do not judder.
    const length = this.#description.timestep ? timestep : this.#due / steps;
    this.#due -= steps * length;
    this.#isBusy = true;
    // A failure is reported once, and the cloth then stands still.
    this.#drive((scene, signal) => this.#play(scene, signal, steps, length)).then(
      () => (this.#isBusy = false),
      (cause: unknown) => this.#isDisposed || reportError(cause),
    );
  }

  async step(count = 1) {
    checkStepCount(count);
    return this.#drive(async (scene, signal) => {
      for (let n = 0; n < count; n++) {
        signal.throwIfAborted();
        await scene.simulation.advance();
        await scene.joinIfDue(signal);
      }
      await this.#show(scene, signal);
      return scene.simulation.takeStatistics();
    });
  }

  async update(description: ThreeDescription): Promise<void> {
    const before = this.#description;
    this.#description = description;
    await RunningCloth.drive(this.cloth, this.#resolved(), this.#show).catch((cause: unknown) => {
      if (this.#description === description) this.#description = before;
      throw cause;
    });
  }

  reset(): Promise<void> {
    return this.#drive((scene, signal) =>
      scene.reset(signal).then(() => this.#show(scene, signal)),
    );
  }

  override dispose(): void {
    super.dispose();
    this.#isDisposed = true;
    this.cloth.destroy();
    this.geometry.dispose();
    this.#materials.forEach(disposeMaterial);
    this.#materials.clear();
    this.removeFromParent();
  }

  #resolved() {
    return this.#drivers.resolve(this.#description, this.#shown?.simulation);
  }

  #drive<T>(work: (scene: LoadedScene, signal: AbortSignal) => Promise<T>): Promise<T> {
    return RunningCloth.drive(
      this.cloth,
      Drivers.areIn(this.#description) ? this.#resolved() : undefined,
      work,
    );
  }

  /** The vertices are written right behind the steps, and do not wait for their reply. */
  async #play(
    scene: LoadedScene,
    signal: AbortSignal,
    steps: number,
    length: number,
  ): Promise<void> {
    const { simulation } = scene;
    const isStill = simulation.isAsleep && simulation === this.#shown?.simulation;
    await Promise.all([simulation.advance(steps, length), isStill || this.#show(scene, signal)]);
    await scene.joinIfDue(signal);
    if (scene.simulation !== simulation) await this.#show(scene, signal);
  }

  /** It waits before it writes only if the cloth or its look is new. */
  readonly #show = async ({ simulation }: LoadedScene, signal: AbortSignal): Promise<void> => {
    const isNew =
      simulation !== this.#shown?.simulation || looksIn(simulation.settings) !== this.#shown.looks;
    const materials = isNew ? await this.#dress(simulation, signal) : this.#materials;
    const shown = this.#shown!;
    const { runs } = shown.stream;
    const keys = [...materials.keys()];
    const placeOf = ({ piece, material }: Run) => Math.max(keys.indexOf(`${piece} ${material}`), 0);
    const centre = new Vector3(...simulation.gpuCloth.cloth.origin);
    const geometry =
      runs === shown.runs
        ? (this.geometry as StreamedGeometry)
        : new StreamedGeometry(this.#link, runs, placeOf, centre);
    try {
      shown.stream.write(geometry.streamed);
      if (!this.#link.backend) await geometry.deliver();
      signal.throwIfAborted();
    } catch (cause) {
      if (geometry !== this.geometry) geometry.dispose();
      if (isNew) materials.forEach(disposeMaterial);
      throw cause;
    }
    if (geometry !== this.geometry) this.geometry.dispose();
    [this.geometry, shown.runs] = [geometry, runs];
    if (!isNew || this.#material) return;
    this.#materials.forEach(disposeMaterial);
    [this.#materials, this.material] = [materials, [...materials.values()]];
  };

  /** Prepares the stream, and makes the materials that an export would have. */
  async #dress(simulation: Simulation, signal: AbortSignal) {
    const { gpuCloth, settings } = simulation;
    const stream =
      simulation === this.#shown?.simulation ? this.#shown.stream : new VertexStream(gpuCloth);
    const meshes = gpuCloth.cloth.pieces.map(async ({ palette, source }, p) => {
      const { simulated, carried } = await drawnPieceOf(
        gpuCloth.cloth,
        p,
        settings.pieces[p],
        signal,
      );
      return {
        ...(carried ?? simulated),
        palette,
        panels: source.panels,
        isLaidOut: source.isLaidOut,
      };
    });
    const dressed = this.#material
      ? []
      : await dressDrape(await Promise.all(meshes), settings, signal, this.#warn);
    const flatUvs = dressed.map((piece) => uvsOf(piece).uvs !== piece.mesh.uvs);
    await Promise.all([...meshes, stream.prepare(settings.pieces, flatUvs, signal)]);
    const materials = new Map<string, MeshPhysicalMaterial>();
    for (const { piece, material } of this.#material ? [] : stream.runs) {
      const { mesh } = dressed[piece];
      const own = await lookOf(
        dressed[piece],
        piece,
        panelAt(mesh, material),
        this.#warn,
      )(mesh.palette?.[material]);
      materials.set(`${piece} ${material}`, await materialOf(own, Boolean(mesh.colors)));
    }
    this.#shown = { simulation, stream, looks: looksIn(settings) };
    return materials;
  }
}
