import { ClothSim } from './element/cloth-sim.ts';

export { ClothSim };
export type { ClothSimEventMap } from './element/cloth-sim.ts';
export type { ErrorDetail, WarningDetail } from './scene/errors.ts';
export type * from './scene/reports.ts';

declare global {
  interface HTMLElementTagNameMap {
    'cloth-sim': ClothSim;
  }
}

if (!customElements.get('cloth-sim')) customElements.define('cloth-sim', ClothSim);
