import { ClothSim } from './element/cloth-sim.ts';
import { ClothCollider, ClothPiece, ClothPin, PARTS } from './element/parts.ts';

export { ClothCollider, ClothPiece, ClothPin, ClothSim };
export type { ClothSimEventMap } from './element/cloth-sim.ts';
export type { ErrorDetail, WarningDetail } from './scene/errors.ts';
export type * from './scene/reports.ts';

declare global {
  interface HTMLElementTagNameMap {
    'cloth-sim': ClothSim;
    'cloth-piece': ClothPiece;
    'cloth-pin': ClothPin;
    'cloth-collider': ClothCollider;
  }
}

// The children come first, so that a `<cloth-sim>` that is already on the page finds them ready.
for (const [name, element] of Object.entries({ ...PARTS, 'cloth-sim': ClothSim })) {
  if (!customElements.get(name)) customElements.define(name, element);
}
