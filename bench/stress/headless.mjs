/** A `<cloth-sim>` for Node: it reads the same markup, runs the engine in place, and draws nothing. */
import { parseHTML } from 'linkedom';
import { loadGeometry, prepareCloth, Simulation } from '../../build/engine.js';

const { document, customElements, HTMLElement, Document } = parseHTML('<html><body></body></html>');
Object.assign(globalThis, { document, customElements, HTMLElement, Document });
// Lit asks whether each style is one of these. None is.
globalThis.CSSStyleSheet = class {};
// The elements extend HTMLElement as they are imported, so that has to wait for the lines above.
const { describe, PARTS, SceneElement, SIM } = await import('../../build/markup.js');

class HeadlessSim extends SceneElement {
  static {
    this.declare(SIM);
  }

  constructor() {
    super(SIM);
  }

  async load(device, warn) {
    const { scene, settings } = describe(this);
    const { pieces, shapes } = await loadGeometry(
      { scene, settings },
      undefined,
      new AbortController().signal,
      () => {},
    );
    const cloth = prepareCloth(pieces.map((piece, p) => ({ ...piece, ...scene.pieces[p] })));
    this.simulation = await Simulation.create(device, cloth, settings, { shapes, warn });
  }

  async step() {
    this.simulation.configure(describe(this).settings);
    await this.simulation.advance();
    return this.simulation.takeStatistics();
  }

  snapshot = () => this.simulation.snapshot();

  countIntersections = () => this.simulation.countIntersections();
}

for (const [name, element] of Object.entries({ ...PARTS, 'cloth-sim': HeadlessSim })) {
  customElements.define(name, element);
}

/** Free it with `simulation.destroy()`. */
export async function mountHeadless(device, markup, warn) {
  document.body.innerHTML = markup;
  const cloth = document.body.querySelector('cloth-sim');
  await cloth.load(device, warn);
  return cloth;
}
