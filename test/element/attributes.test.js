import { expect } from 'chai';
import { mount, SMALL_SHEET, urlOf } from '../support/element.js';

describe('attributes and properties', () => {
  it('have the defaults of the docs', () => {
    expect(document.createElement('cloth-sim')).to.include({
      src: '',
      size: '1 1',
      units: 'auto',
      edgeLength: 'auto',
      gravity: '0 -9.81 0',
      airDensity: 1.2,
      floor: 'auto',
      paused: false,
      timestep: 0.01,
      collisionSteps: 'auto',
      softIterations: 10,
      hardIterations: 6,
      coupling: 1,
    });
  });

  it('take strings, numbers and arrays, and give numbers only for plain numbers', () => {
    const element = document.createElement('cloth-sim');
    Object.assign(element, { timestep: '0.02', gravity: [1, 2, 3], edgeLength: 0.01, paused: '' });
    element.setAttribute('soft-iterations', '0');
    element.setAttribute('floor', '-5MM');
    expect(element).to.include({
      timestep: 0.02,
      gravity: '1 2 3',
      edgeLength: '0.01',
      paused: true,
    });
    expect(element).to.include({ softIterations: 0, floor: '-5MM' });
    element.removeAttribute('soft-iterations');
    expect(element.softIterations).to.equal(10);
  });

  it('warn that paused="false" pauses', async () => {
    const { element, seen } = mount(`${SMALL_SHEET} paused="false"`);
    await element.ready;
    expect(element.paused).to.equal(true);
    expect(seen.warning.map(({ code }) => code)).to.deep.equal(['attribute']);
    expect(seen.warning[0].message).to.include('paused="false" turns paused on');
  });

  it('keep the default and warn when a value is bad', async () => {
    const bad = {
      gravity: '0 -9.81',
      timestep: '0',
      coupling: '2',
      'soft-iterations': '1.5',
      units: 'furlong',
      scale: '0',
      pin: '<b>middle</b>',
    };
    const markup = Object.entries(bad).map(([name, value]) => `${name}="${value}"`);
    const { element, seen } = mount(`${SMALL_SHEET} paused ${markup.join(' ')}`);
    expect((await element.step(1)).time).to.equal(0.01);
    expect(seen.warning.map(({ code }) => code)).to.deep.equal(markup.map(() => 'attribute'));
    markup.forEach((text, n) => expect(seen.warning[n].message).to.include(text));
    expect(element).to.include({ gravity: '0 -9.81 0', coupling: 1 });
  });

  it('warn of a guessed unit, a pin that holds nothing, and input that intersects', async () => {
    const crossed = 'v 0 0 0\nv 99 0 0\nv 0 99 0\nv 9 9 -9\nv 9 9 9\nv -50 9 0\nf 1 2 3\nf 4 5 6';
    const { element, seen } = mount(
      `src="${urlOf(crossed)}" pin="vertices(77)" edge-length="source" paused`,
    );
    expect((await element.ready).intersections).to.equal(2);
    expect(await element.countIntersections()).to.equal(2);
    expect(seen.warning.map(({ code }) => code)).to.deep.equal([
      'units',
      'attribute',
      'intersections',
    ]);
  });
});
