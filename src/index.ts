/** The package. `scripts/contract` derives its types and its manifest from what is exported here. */
import { ClothSim as Sim } from './element/cloth-sim.ts';
import * as parts from './element/parts.ts';

export type { ClothSimEventMap } from './element/cloth-sim.ts';
export type { ErrorDetail, WarningDetail } from './scene/errors.ts';
export type {
  ExportOptions,
  FrameDetail,
  SettledDetail,
  LoadDetail,
  ProgressDetail,
  Snapshot,
  SnapshotOptions,
  Statistics,
} from './scene/reports.ts';

declare global {
  interface HTMLElementTagNameMap {
    'cloth-sim': Sim;
    'cloth-piece': parts.ClothPiece;
    'cloth-panel': parts.ClothPanel;
    'cloth-pin': parts.ClothPin;
    'cloth-collider': parts.ClothCollider;
  }
}

/** The class that the page uses for `name`: that of an earlier copy of the package, if there is one. */
function define<Class extends CustomElementConstructor>(name: string, element: Class): Class {
  // A server has no registry.
  if (!globalThis.customElements) return element;
  if (!customElements.get(name)) customElements.define(name, element);
  return customElements.get(name) as Class;
}

// The children come first, so that a `<cloth-sim>` that is already on the page finds them ready.
export const ClothPin = define('cloth-pin', parts.ClothPin);
export const ClothPanel = define('cloth-panel', parts.ClothPanel);
export const ClothPiece = define('cloth-piece', parts.ClothPiece);
export const ClothCollider = define('cloth-collider', parts.ClothCollider);
export const ClothSim = define('cloth-sim', Sim);
