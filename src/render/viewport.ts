import type { Projection } from '../scene/viewing.ts';
import { lensFor, project, SLOPE, unproject, type Lens } from './camera.ts';
import type { CanvasTarget, Size } from './canvas-target.ts';
import type { ClothView } from './cloth-view.ts';
import type { Drawable } from './drawable.ts';
import { boundsFor, type SceneBounds } from './framing.ts';
import type { OrbitControls } from './orbit-controls.ts';

/** Of the picture of an element that has no size, being hidden. */
const DEFAULT_SIZE: Size = [640, 480];

/** What an element's pictures keep from scene to scene. */
export interface ViewportHost {
  camera: OrbitControls;
  size: () => Size;
}

/** Draws one loaded scene, and knows whether it needs to. */
export class Viewport {
  /** Whether something other than a step has changed the picture. */
  stale = true;
  /** That of the latest picture. */
  #lens?: Lens;
  #hasMaterials = false;
  #bounds!: SceneBounds;
  /** What the bounds were fitted for. A moving pin or collider does not move the camera. */
  #framedFor: unknown[] = [];

  constructor(
    private readonly view: ClothView,
    readonly drawable: Drawable,
    private readonly target: CanvasTarget,
    private readonly host: ViewportHost,
  ) {}

  /** That of the latest picture, if there has been one. */
  get projection(): Projection | undefined {
    const lens = this.#lens;
    return (
      lens && {
        eye: lens.eye,
        slope: SLOPE,
        project: (point) => project(lens, point),
        unproject: (place) => unproject(lens, place),
      }
    );
  }

  /** Has the next picture take the settings and textures anew. */
  invalidate(): void {
    this.#hasMaterials = false;
    this.stale = true;
  }

  draw(size = this.host.size()): void {
    const { target } = this;
    const { camera } = this.host;
    const { settings, gpuCloth } = this.view;
    if (!this.#hasMaterials) {
      this.drawable.updateMaterials(settings, target.textures.loaded);
      this.#fitBounds();
    }
    this.#hasMaterials = true;
    this.stale = camera.moving;
    const [width, height] = size.map((side) => Math.max(side, 1));
    this.#lens = lensFor(this.#bounds, width / height, camera.viewpoint(gpuCloth.cloth.origin));
    target.draw(size, { drawable: this.drawable, bounds: this.#bounds, lens: this.#lens });
  }

  /** A PNG. A canvas can be read only in the task that has drawn on it. */
  toBlob(): Promise<Blob> {
    const { camera, size } = this.host;
    camera.settle();
    this.draw(size().includes(0) ? DEFAULT_SIZE : size());
    return this.target.canvas.convertToBlob();
  }

  #fitBounds(): void {
    const { gpuCloth, world, settings } = this.view;
    const { gravity, wind, colliders } = settings;
    const obstacles = this.view.obstacles.filter((_, c) => !colliders[c].invisible);
    const [owners, floor] = [world.pins.owners, world.floor];
    const framedFor = [owners, JSON.stringify([obstacles, gravity, wind, floor])];
    if (framedFor.every((value, n) => value === this.#framedFor[n])) return;
    this.#framedFor = framedFor;
    this.#bounds = boundsFor({ cloth: gpuCloth.cloth, owners, obstacles, gravity, wind, floor });
  }
}
