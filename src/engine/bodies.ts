import type { Contact } from '../contact/contact.ts';
import { SkinContact, type Wearing } from '../contact/skin-contact.ts';
import { mapPoints, place, type Pose } from '../geometry/pose.ts';
import type { Surface } from '../geometry/surface.ts';
import type { Safety } from '../safety/safety.ts';
import type { PieceSettings, Settings } from '../scene/scene.ts';
import type { Stance } from '../state/body.ts';
import type { Colliders } from '../state/colliders.ts';
import type { GpuCloth } from '../state/gpu-cloth.ts';

export interface SavedBody {
  stance: Stance;
  /** Its vertices, if it deforms. */
  skin?: Float32Array;
}

/** A piece that is held by anything else stays behind. */
function wearingOf({ pins }: PieceSettings, name?: string): Wearing {
  if (pins.length === 0) return 'ifNear';
  return name !== undefined && pins.some(({ follow }) => follow === name) ? 'worn' : 'left';
}

/** Keeps the skin on the GPU in step with the bodies that the CPU poses. A scene in which none deforms has none. */
export class Bodies {
  #skin?: SkinContact;
  /** Where each has stood until the latest time step. */
  #before: Stance[] = [];

  constructor(
    private readonly cloth: GpuCloth,
    private readonly colliders: Colliders,
    private readonly safety: Safety,
    private readonly contact: Contact,
  ) {}

  get skin(): SkinContact | undefined {
    return this.safety.skin?.deforms() ? this.#skin : undefined;
  }

  /** After the colliders and safety have been restarted. */
  restart(saved: readonly (SavedBody | undefined)[]): void {
    this.#before = this.colliders.bodies.map(({ stance }) => stance);
    saved.forEach((body, c) => body?.skin && this.#load(c, body.skin));
  }

  /** Readies the time step that the colliders have advanced to. Returns the dispatches of any jumps before it. */
  ready({ pieces, colliders }: Settings): number {
    const { bodies } = this.colliders;
    bodies.forEach(({ deforms, shape }, c) => {
      if (!deforms || this.safety.skin?.deforms(c)) return;
      const { placement } = this.#before[c];
      this.#load(
        c,
        mapPoints(shape.surface.positions, (point) => place(placement, point)),
      );
    });
    let dispatches = 0;
    bodies.forEach(({ jump }, c) => {
      const wearing = () => pieces.map((piece) => wearingOf(piece, colliders[c].name));
      if (jump) dispatches += this.#skin!.jump(c, jump, wearing());
    });
    bodies.forEach(
      ({ deforms, worlds, posture }, c) => deforms && this.#skin!.pose(c, { worlds, posture }),
    );
    this.#before = bodies.map(({ stance }) => stance);
    return dispatches;
  }

  /** After all work submitted so far. */
  async save(): Promise<SavedBody[]> {
    const stances = this.colliders.bodies.map(({ stance }) => stance);
    const skins = await this.safety.skin?.read();
    return stances.map((stance, c) => ({ stance, skin: skins?.get(c) }));
  }

  /** The surface of each collider that deforms, after all work submitted so far. */
  async readSkins(): Promise<(Surface | undefined)[]> {
    return (await this.save()).map(
      ({ skin }, c) => skin && { ...this.colliders.shapes[c].surface, positions: skin },
    );
  }

  /** The surfaces of all colliders as they are drawn, in the cloth's coordinates. */
  async readSurfaces(): Promise<Surface[]> {
    const [skins, poses] = await Promise.all([this.readSkins(), this.colliders.readPoses()]);
    const placed = ({ positions, indices }: Surface, pose: Pose) => {
      return { positions: mapPoints(positions, (point) => place(pose, point)), indices };
    };
    return this.colliders.shapes.map(({ surface }, c) => skins[c] ?? placed(surface, poses[c]));
  }

  #load(c: number, positions: ArrayLike<number>): void {
    const safe = this.safety.loadSkin(c, positions);
    const [body, { placement, playing }] = [this.colliders.bodies[c], this.#before[c]];
    const posture = playing?.posture ?? body.shape.rig!.skeleton.rest;
    this.#skin ??= new SkinContact(this.cloth, safe, this.contact);
    this.#skin.pose(c, { worlds: body.worldsAt(placement, posture), posture });
  }
}
