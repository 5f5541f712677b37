import type { Warn } from '../scene/errors.ts';
import { keyframesIn } from '../scene/timelines.ts';
import type { Projection } from '../scene/viewing.ts';
import { lensFor, project, slopeOf, unproject, type Lens } from './camera.ts';
import type { CanvasTarget, Size } from './canvas-target.ts';
import type { ClothView } from './cloth-view.ts';
import { Drawable } from './drawable.ts';
import { boundsFor, type SceneBounds } from './framing.ts';
import type { OrbitControls } from './orbit-controls.ts';

/** Of the picture of an element that has no size, being hidden. */
const DEFAULT_SIZE: Size = [640, 480];

/** What an element's pictures keep from scene to scene. */
export interface ViewportHost {
  camera: OrbitControls;
  size: () => Size;
  /** It aborts before the simulation is destroyed. */
  signal: AbortSignal;
}

interface ShownScene {
  readonly simulation: ClothView;
  /** Where the cloth has settled, if it has. */
  readonly draped?: Float32Array;
}

/** Draws one loaded scene, and knows whether it needs to. */
export class Viewport {
  /** Whether something other than a step has changed the picture. */
  stale = true;
  /** That of the latest picture. */
  #lens?: Lens & { slope: number };
  readonly #drawable: Drawable;
  #isFramed = false;
  #bounds?: SceneBounds;
  /** What the bounds were fitted for. A pin or collider that a script moves does not move the camera. */
  #framedFor: unknown[] = [];

  constructor(
    private readonly scene: ShownScene,
    private readonly target: CanvasTarget,
    private readonly host: ViewportHost,
    /** That of the same scene before its seams were joined. The camera stays as it was. */
    earlier?: Viewport,
  ) {
    this.#bounds = earlier && earlier.#bounds;
    this.#drawable = new Drawable(scene.simulation, host.signal);
  }

  /** That of the latest picture, if there has been one. */
  get projection(): Projection | undefined {
    const lens = this.#lens;
    return (
      lens && {
        eye: lens.eye,
        slope: lens.slope,
        project: (point) => project(lens, point),
        unproject: (place) => unproject(lens, place),
      }
    );
  }

  /** Makes what the settings need in order to be drawn. It never rejects. */
  prepare(warn: Warn): Promise<void> {
    return this.#drawable.prepare(this.scene.simulation.settings, warn);
  }

  /** Has the next picture take the settings and textures anew. */
  invalidate(): void {
    this.#drawable.invalidate();
    this.#isFramed = false;
    this.stale = true;
  }

  draw(size = this.host.size()): void {
    const { target } = this;
    const { camera } = this.host;
    const { settings, gpuCloth } = this.scene.simulation;
    const bounds = (this.#bounds = (this.#isFramed && this.#bounds) || this.#fitBounds());
    this.#isFramed = true;
    this.stale = camera.moving;
    const [width, height] = size.map((side) => Math.max(side, 1));
    const viewpoint = camera.viewpoint(gpuCloth.cloth.origin);
    this.#lens = { ...lensFor(bounds, width / height, viewpoint), slope: slopeOf(viewpoint) };
    target.draw(size, {
      ...{ drawable: this.#drawable, settings, bounds, lens: this.#lens },
      textureAt: target.textures.textureAt,
      environment: target.textures.environmentAt(settings.environment),
    });
  }

  /** A PNG. A canvas can be read only in the task that has drawn on it. */
  toBlob(): Promise<Blob> {
    const { camera, size } = this.host;
    camera.settle();
    this.draw(size().includes(0) ? DEFAULT_SIZE : size());
    return this.target.canvas.convertToBlob();
  }

  #fitBounds(): SceneBounds {
    const { simulation, draped } = this.scene;
    const { world, settings, obstacles } = simulation;
    const { gravity, wind, colliders } = settings;
    const drawn = obstacles.filter((_, c) => !colliders[c].invisible);
    const framedFor = [
      draped,
      world.pins.owners,
      JSON.stringify([drawn, gravity, wind, world.floor, keyframesIn(settings)]),
    ];
    const isInherited = this.#framedFor.length === 0 && !draped;
    const isSame = isInherited || framedFor.every((value, n) => value === this.#framedFor[n]);
    this.#framedFor = framedFor;
    return (isSame && this.#bounds) || boundsFor(simulation, draped);
  }
}
