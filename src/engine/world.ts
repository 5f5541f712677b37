/** Turns settings into the uniforms of each time step, resolving what is `auto`. */
import { Thicknesses } from '../contact/thickness.ts';
import { FabricFade } from '../dynamics/fabric-fade.ts';
import { RangeWatch, solvable } from '../dynamics/range.ts';
import type { Relaxation } from '../dynamics/relaxation.ts';
import { GUST_LENGTH, GUST_PERIOD, HUGE, PARTS } from '../generated/shaders.ts';
import { mapPoints, place, type Pose } from '../geometry/pose.ts';
import { boxAround, usedBox, type Box } from '../geometry/surface.ts';
import { distance, length } from '../geometry/vector.ts';
import type { ColliderShape } from '../mesh/collider-shape.ts';
import { gapFloorOf } from '../safety/gap-floor.ts';
import type { Warn } from '../scene/errors.ts';
import type { Fabric } from '../scene/fabrics.ts';
import { panelsOf, same, type Settings } from '../scene/scene.ts';
import type { Timelines } from '../scene/timelines.ts';
import type { Colliders } from '../state/colliders.ts';
import type { Drag } from '../state/drag.ts';
import type { GpuCloth } from '../state/gpu-cloth.ts';
import { Pins } from '../state/pins.ts';
import { whileSewing } from './sewing.ts';
import type { Saved } from './start.ts';

/** An `auto` floor is this far under the scene, over the cloth's size. */
const FLOOR_CLEARANCE = 0.01;

export const boxOfCollider = ({ surface }: ColliderShape, pose: Pose): Box =>
  usedBox({ ...surface, positions: mapPoints(surface.positions, (point) => place(pose, point)) });

/** Everything that acts on the cloth. Heights are relative to the cloth's origin. */
export class World {
  readonly pins: Pins;
  readonly gapFloor: number;
  readonly thicknesses: Thicknesses;
  /** Where an `auto` floor is. It is chosen at the start, and does not follow a collider. */
  ground = 0;
  windRun = 0;
  /** That of the pieces that have just been sewn. It ends when the cloth falls asleep. */
  relaxation?: Relaxation;
  readonly #range: RangeWatch;
  #settings!: Settings;
  /** The same, less what has to wait while seams are open. */
  #acting!: Settings;
  /** For each panel of each piece. */
  #fades: FabricFade[][] = [];
  #pinned = false;
  #isPinUnderFloor = false;
  #drag?: Drag;
  #grabbing?: Promise<void>;
  /** Those that the GPU has. */
  #owners: Uint16Array;

  constructor(
    private readonly gpuCloth: GpuCloth,
    private readonly colliders: Colliders,
    readonly timelines: Timelines,
    private readonly warn: Warn,
    /** Called when anything changes that could move cloth at rest. */
    private readonly onChange: () => void,
  ) {
    this.pins = new Pins(gpuCloth.cloth, timelines, warn, (name) => colliders.bodyNamed(name));
    this.#owners = this.pins.owners;
    this.gapFloor = gapFloorOf(gpuCloth.cloth);
    this.thicknesses = new Thicknesses(gpuCloth.cloth, this.gapFloor, warn);
    this.#range = new RangeWatch(gpuCloth.cloth, warn);
  }

  /** As the page has set them. */
  get settings(): Settings {
    return this.#settings;
  }

  /** Those of each piece's panels, as far as they have faded. */
  get fabrics(): Fabric[][] {
    return this.#fades.map((fades) => fades.map(({ current }) => current));
  }

  /** The settings that act now. */
  get current(): Settings {
    const pieces = this.#actingFabrics.map(([fabric, ...panels], p) => ({
      ...{ ...this.#acting.pieces[p], fabric },
      panels: panels.map((each) => ({ fabric: each })),
    }));
    return { ...this.#acting, pieces };
  }

  get floor(): number | undefined {
    const { floor } = this.#settings;
    if (typeof floor === 'number') return floor - this.gpuCloth.cloth.origin[1];
    return floor === 'none' || this.#pinned ? undefined : this.ground;
  }

  /** Whether the forces change by themselves: a wind has gusts, a list or a clip is played, and a drag may go on at any time. */
  get isRestless(): boolean {
    const { wind, airDensity } = this.#acting;
    const isPlaying = this.timelines.isMoving || this.colliders.isMoving;
    return this.#drag !== undefined || isPlaying || airDensity * length(wind) > 0;
  }

  /** Fabrics and thicknesses fade only in cloth that is `running`. */
  configure(settings: Settings, running: boolean): void {
    if (!same(settings, this.#settings)) this.#disturb();
    this.timelines.configure(settings);
    const acting = (this.#acting = whileSewing(settings, this.gpuCloth.cloth));
    this.colliders.configure(acting.colliders, acting.pieces);
    this.pins.update(acting.pieces);
    this.#range.check(settings);
    this.thicknesses.aimAt(settings);
    if (!running) this.thicknesses.advance();
    this.#settings = settings;
    this.#pinned = this.pins.holds.some(({ grabs, vertices }) => !grabs && vertices.length > 0);
    this.#followPins();
    this.#aimFades((p, n, fabric) => (running ? this.#fades[p][n] : new FabricFade(fabric)));
  }

  /** Lets the user's drag hold the cloth, or let go. Like a pin that grabs, it leaves an `auto` floor in place. */
  hold(drag: Drag | undefined): void {
    this.onChange();
    this.#drag = drag;
    this.gpuCloth.setPinOwners(this.pins.ownersWith(drag), this.pins.placed);
  }

  /** Has the pins that are about to grab take the cloth where it is. No step may be submitted meanwhile. */
  grab(): Promise<void> {
    return (this.#grabbing ??= this.#grab().finally(() => (this.#grabbing = undefined)));
  }

  /** Says how far the page has been scrolled. */
  scrollTo(share: number): void {
    this.timelines.scroll = share;
    if (this.timelines.isMoving) this.onChange();
  }

  /** `obstacles` are the boxes of the colliders. */
  restart(saved: Saved, obstacles: readonly Box[]): void {
    this.onChange();
    const { low, high } = boxAround(this.gpuCloth.cloth.positions);
    const lowest = Math.min(low[1], ...obstacles.map((box) => box.low[1]));
    this.ground = Math.min(saved.ground, lowest - FLOOR_CLEARANCE * distance(low, high));
    this.windRun = saved.windRun;
    this.relaxation = undefined;
    this.#aimFades((p, n, fabric) => new FabricFade(saved.pieces[p]?.fabrics?.[n] ?? fabric));
    this.thicknesses.advance();
    this.pins.restart(saved.pieces.map((piece) => piece?.grabs));
    this.#followPins();
    this.#send(this.#settings.timestep);
  }

  /** Readies a time step of that length, in which pins and colliders go a `share` of their way. Returns how far one goes, at most. */
  advance(timestep: number, share: number): number {
    for (const fade of this.#fades.flat()) fade.advance(timestep);
    if (this.isRestless) this.#disturb();
    this.relaxation?.advance(timestep);
    this.thicknesses.advance(timestep);
    this.timelines.advance(timestep);
    const blown = timestep * length(this.#acting.wind);
    this.windRun = (this.windRun + blown) % (GUST_LENGTH * GUST_PERIOD);
    this.#send(timestep);
    const { colliders, pins } = this;
    // Pins follow the colliders, so those go first.
    const travel = Math.max(
      colliders.advance(share, timestep),
      pins.advance(share),
      this.#drag?.advance(timestep) ?? 0,
    );
    this.gpuCloth.setPins(pins.tableWith(this.#drag), pins.areLed ? pins.placed : undefined);
    return travel;
  }

  #disturb(): void {
    if (this.relaxation) this.relaxation.isDisturbed = true;
    this.onChange();
  }

  get #actingFabrics(): Fabric[][] {
    const { relaxation } = this;
    return this.fabrics.map((own, p) =>
      own.map((fabric) => relaxation?.apply(fabric, p) ?? fabric),
    );
  }

  #aimFades(fadeOf: (piece: number, panel: number, fabric: Fabric) => FabricFade): void {
    this.#fades = this.#acting.pieces.map((piece, p) =>
      panelsOf(piece).map(({ fabric }, n) => {
        const fade = fadeOf(p, n, fabric);
        fade.aimAt(fabric);
        return fade;
      }),
    );
  }

  async #grab(): Promise<void> {
    this.pins.grab(await this.gpuCloth.readPositions());
    this.#followPins();
  }

  #followPins(): void {
    const { owners } = this.pins;
    if (owners !== this.#owners)
      this.gpuCloth.setPinOwners(this.pins.ownersWith(this.#drag), this.pins.placed);
    this.#owners = owners;
    const floor = this.floor ?? -Infinity;
    const isUnder = this.pins.goesUnder(floor - this.gapFloor);
    if (isUnder && !this.#isPinUnderFloor) {
      const message =
        'A pin is under the floor, so it holds the cloth on the floor above its place. Raise the pin, or lower the floor.';
      this.warn({ code: 'over-constrained', message });
    }
    this.#isPinUnderFloor = isUnder;
  }

  #send(timestep: number): void {
    const { cloth } = this.gpuCloth;
    const { gravity, wind, airDensity, coupling } = this.#acting;
    this.gpuCloth.setFabrics(
      this.#actingFabrics.flatMap((fabrics, p) =>
        fabrics.map((fabric) => ({
          ...solvable(fabric, cloth.pieces[p].medianEdge, timestep),
          thickness: this.thicknesses.current[p],
          isFlat: Number(cloth.pieces[p].source.flatRest !== undefined),
        })),
      ),
    );
    this.gpuCloth.setWorld({
      ...{ gravity, wind, timestep, airDensity, coupling },
      windRun: this.windRun,
      floorHeight: this.floor ?? -HUGE,
      gapFloor: this.gapFloor,
      partCount: Math.min(cloth.topology.partCount, PARTS),
      colliderCount: this.colliders.shapes.length,
    });
  }
}
