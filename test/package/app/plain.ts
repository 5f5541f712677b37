/** The types without a framework. */
import { ClothSim, type ErrorDetail, type Statistics } from 'cloth-sim';
// @ts-expect-error: only the contract is exported.
import type { PieceProperties } from 'cloth-sim';

const cloth: ClothSim = document.createElement('cloth-sim');
cloth.wind = [6, 0, 1];
cloth.edgeLength = 0.02;
cloth.addEventListener('error', ({ detail }) => detail satisfies ErrorDetail);
cloth.addEventListener('click', ({ clientX }) => clientX satisfies number);
cloth.wind satisfies string;
cloth.step(2) satisfies Promise<Statistics>;
new ClothSim() satisfies HTMLElement;

// @ts-expect-error: the promise is the element's.
cloth.ready = cloth.ready;
// @ts-expect-error: Lit is not part of the contract.
cloth.requestUpdate();
