import type { Simulation } from '../src/engine/simulation.ts';
import { lensFor, type Lens } from '../src/render/camera.ts';
import { Drawable } from '../src/render/drawable.ts';
import { stageFor, type Stage } from '../src/render/framing.ts';
import type { Rig } from './rig.ts';
import type { Screen, Size } from './screen.ts';

/** Of the picture of an element that has no size, being hidden. */
const DEFAULT_SIZE: Size = [640, 480];

/** Where a scene is drawn, and from where it is seen. */
export interface Easel {
  screen: Screen;
  rig: Rig;
  size: () => Size;
}

/** Draws one loaded scene, and knows whether it needs to. */
export class Painter {
  readonly drawable: Drawable;
  /** Whether something other than a step has changed the picture. */
  stale = true;
  /** That of the latest picture. */
  lens?: Lens;
  #dressed = false;
  #stage!: Stage;
  /** What the stage was framed for. A moving pin or collider does not move the camera. */
  #framedFor: unknown[] = [];

  constructor(
    private readonly simulation: Simulation,
    private readonly easel: Easel,
  ) {
    this.drawable = new Drawable(simulation);
  }

  /** Has the next picture take the settings and textures anew. */
  undress(): void {
    this.#dressed = false;
    this.stale = true;
  }

  paint(size = this.easel.size()): void {
    const { screen, rig } = this.easel;
    const { settings, gpuCloth } = this.simulation;
    if (!this.#dressed) {
      this.drawable.dress(settings, screen.textures.loaded);
      this.#frameStage();
    }
    this.#dressed = true;
    this.stale = rig.moving;
    const [width, height] = size.map((side) => Math.max(side, 1));
    this.lens = lensFor(this.#stage, width / height, rig.viewpoint(gpuCloth.cloth.origin));
    screen.draw(size, { drawable: this.drawable, stage: this.#stage, lens: this.lens });
  }

  /** A PNG. A canvas can be read only in the task that has drawn on it. */
  photograph(): Promise<Blob> {
    const { screen, rig, size } = this.easel;
    rig.settle();
    this.paint(size().includes(0) ? DEFAULT_SIZE : size());
    return screen.canvas.convertToBlob();
  }

  #frameStage(): void {
    const { gpuCloth, world, settings } = this.simulation;
    const { gravity, wind, colliders } = settings;
    const obstacles = this.simulation.obstacles.filter((_, c) => !colliders[c].invisible);
    const [owners, floor] = [world.pins.owners, world.floor];
    const framedFor = [owners, JSON.stringify([obstacles, gravity, wind, floor])];
    if (framedFor.every((value, n) => value === this.#framedFor[n])) return;
    this.#framedFor = framedFor;
    this.#stage = stageFor({ cloth: gpuCloth.cloth, owners, obstacles, gravity, wind, floor });
  }
}
