import { expect } from 'chai';
import { color } from '../../src/element/color.ts';
import { cssColor } from '../../src/engine/css-color.ts';

describe('the engine’s colours', () => {
  it('are those that the browser gives the element', () => {
    const colors = ['red', ' RebeccaPurple ', '#1a8', '#11aa88', 'rgb(10% 300 -4)'].concat(
      ['hsl(200 60% 40%)', 'hwb(90 10% 20%)', 'oklch(0.7 0.1 30)', 'lab(50 20 -30)'],
      ['color(display-p3 0 1 0)', 'color-mix(in srgb, red 20%, blue)'],
    );
    for (const text of colors) {
      // One step of a byte is under 0.01 in linear light.
      color(text).forEach((value, k) => expect(cssColor(text)[k], text).to.be.closeTo(value, 0.01));
    }
  });

  it('refuse what the browser refuses', () => {
    for (const text of ['reddish', '#12', 'red blue', 'rgb(1 2)', '1 0 0', 'var(--ink)']) {
      expect([color(text), cssColor(text)], text).to.deep.equal([undefined, undefined]);
    }
  });
});
