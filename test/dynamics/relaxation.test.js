import { expect } from 'chai';
import { Relaxation } from '../../src/dynamics/relaxation.ts';
import { FABRICS } from '../../src/scene/fabrics.ts';

const { cotton } = FABRICS;

/** The fabric of a sewn piece after each step. */
function fabricsOver(seconds, isDisturbed) {
  const relaxation = Object.assign(new Relaxation([true]), { isDisturbed });
  return Array.from(
    { length: 100 * seconds },
    () => (relaxation.advance(0.01), relaxation.apply(cotton, 0)),
  );
}

describe('the relaxation of a sewn garment', () => {
  it('keeps its weight, and lasts while nothing disturbs it', () => {
    const fabrics = fabricsOver(10, false);
    for (const { density, gravityScale } of fabrics)
      expect(density * gravityScale).to.be.closeTo(cotton.density, 1e-9);
    expect(fabrics.at(-1).density).to.equal(cotton.density / 16);
  });

  it('ends when disturbed, once the garment has found its grip', () => {
    const fabrics = fabricsOver(0.5, true);
    expect(fabrics[10].friction).to.be.below(cotton.friction / 10);
    expect(fabrics.at(-1)).to.equal(cotton);
  });
});
