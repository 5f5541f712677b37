import { expect } from 'chai';
import { hueAt, mount, next, photograph } from '../support/element.js';
import { jsonOf, skirt } from '../support/patterns.js';

const src = URL.createObjectURL(new Blob([jsonOf(skirt())]));
const PANELS = `
  <cloth-panel name="band" color="#0f0"></cloth-panel>
  <cloth-collider shape="sphere" size="0.2 0.333 0.2" invisible></cloth-collider>`;
const SCENE = `src="${src}" edge-length="4cm" color="#f00" floor="none" camera-orbit="0 90deg 0.8m" camera-target="0 0 0"`;

describe('a pattern in markup', () => {
  it('is sewn while it plays, with each panel in its own colour, and is cut again by a reset', async () => {
    const { element, seen } = mount(SCENE);
    element.innerHTML = PANELS;
    const { vertices } = await next(element, 'load');
    while ((await next(element, 'statistics')).vertices >= vertices);
    element.paused = true;
    const { step } = await element.step(5);
    // From the top down.
    const hues = async () => {
      const picture = await photograph(element);
      const column = Array.from({ length: 40 }, (_, n) => hueAt(picture, 0.5, n / 40));
      return [...new Set(column)].filter((hue) => hue === 'green' || hue === 'red');
    };
    expect(await hues()).to.deep.equal(['green', 'red']);

    const panel = element.querySelector('cloth-panel');
    [panel.color, panel.restScale] = [null, 0.9];
    expect((await element.step()).step).to.equal(step + 1);
    expect(await hues()).to.deep.equal(['red']);
    expect(await element.countIntersections()).to.equal(0);

    await element.reset();
    expect((await element.snapshot()).pieces).to.have.length(vertices);
    for (let n = 1, now = vertices; now >= vertices; n++) {
      const statistics = await element.step(4);
      expect(statistics).to.include({ step: 4 * n, steps: 4 });
      now = statistics.vertices;
    }
    expect(seen.load).to.have.length(1);
    expect([...seen.error, ...seen.warning.filter(({ code }) => code !== 'slow')]).to.deep.equal(
      [],
    );
  });

  it('is sewn behind the poster with settle', async () => {
    const { element, seen } = mount(`${SCENE} paused settle="0.05"`);
    element.innerHTML = PANELS;
    await element.ready;
    const { positions, step } = await element.snapshot();
    expect([step, seen.frame.length > 0, seen.warning]).to.deep.equal([0, true, []]);
    expect(Math.max(...positions.filter((_, n) => n % 3 === 2))).to.be.below(0.135);
    expect(hueAt(await photograph(element), 0.5, 0.55)).to.equal('red');
  });
});
