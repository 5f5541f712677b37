/** While a piece has open seams: what waits for it, and when it is time to join them. */
import { distance, pointAt } from '../geometry/vector.ts';
import type { Cloth } from '../mesh/cloth.ts';
import { isOpen, middleOf, stitchesIn } from '../mesh/seams.ts';
import type { PanelSettings, Settings } from '../scene/scene.ts';

const SEWING = {
  /** 1/s. With less, panels flap into one another; with more, they lag behind their seams and crumple. */
  damping: 15,
  /** 1/s². The least bending stiffness over density × edge⁴. With less, narrow panels curl up and twist; more costs sweeps. */
  starch: 1e5,
  /** Seconds between two looks at the seams. */
  look: 0.05,
  /** Median edges from their middle within which stitched vertices have arrived. */
  arrived: 0.75,
  /** Seams that have not closed by this share more in so many seconds have stalled, as have those that take the longest. */
  progress: 0.05,
  patience: 0.25,
  longest: 4,
};

/** Open panels are stiff, slide freely, have no weight, and are held by no pin. The colliders' clips wait. */
export function whileSewing(settings: Settings, { pieces }: Cloth): Settings {
  if (!pieces.some(isOpen)) return settings;
  const loose = <T extends PanelSettings>(panel: T, p: number): T => {
    const { density, bendStiffness } = panel.fabric;
    const starched = SEWING.starch * density * pieces[p].medianEdge ** 4;
    const changes = { friction: 0, crease: 0, gravityScale: 0, damping: SEWING.damping };
    return {
      ...panel,
      fabric: { ...panel.fabric, ...changes, bendStiffness: Math.max(bendStiffness, starched) },
    };
  };
  return {
    ...{ ...settings, remesh: false },
    pieces: settings.pieces.map((piece, p) =>
      isOpen(pieces[p])
        ? { ...loose(piece, p), panels: piece.panels?.map((panel) => loose(panel, p)), pins: [] }
        : piece,
    ),
    colliders: settings.colliders.map((each) => ({
      ...each,
      animation: undefined,
      pose: undefined,
    })),
  };
}

export const stitchesOf = (cloth: Cloth) =>
  stitchesIn(cloth).map((members) => ({
    members,
    edge: cloth.pieces[cloth.pieceOf[members[0]]].medianEdge,
  }));

/** Decides when the seams have closed as far as they will. */
export class SeamWatch {
  isDue = false;
  readonly #stitches;
  #elapsed = 0;
  #lookedAt = 0;
  #best = { left: Infinity, at: 0 };

  constructor(
    cloth: Cloth,
    private readonly read: () => Promise<Float32Array>,
  ) {
    this.#stitches = stitchesOf(cloth);
  }

  /** After time steps of so many `seconds`. */
  async learn(seconds: number): Promise<void> {
    const now = (this.#elapsed += seconds);
    if (now < this.#lookedAt + 0.999 * SEWING.look) return;
    this.#lookedAt = now;
    const positions = await this.read();
    let left = 0;
    for (const { members, edge } of this.#stitches) {
      const middle = middleOf(positions, members);
      for (const i of members)
        left += Math.max(distance(pointAt(positions, i), middle) - SEWING.arrived * edge, 0);
    }
    if (left < (1 - SEWING.progress) * this.#best.left) this.#best = { left, at: now };
    this.isDue ||= left === 0 || now > Math.min(this.#best.at + SEWING.patience, SEWING.longest);
  }
}
