import { expect } from 'chai';
import { Attributes } from '../../src/scene/attributes.ts';
import { tablesWith } from '../../src/scene/tables.ts';

const { SIM } = tablesWith(() => undefined);

function read(name, text) {
  const attributes = new Attributes(SIM);
  const complaint = attributes.set(name, text);
  const value = attributes.given(name);
  const plain = (each) => each.text ?? (typeof each === 'number' ? Number(each.toFixed(4)) : each);
  return { complaint, value: value === undefined ? undefined : [value].flat().map(plain) };
}

describe('a value as people write it', () => {
  for (const [name, text, value] of [
    ['edgeLength', '5 cm', [0.05]],
    ['edgeLength', '1/8 in', [0.0032]],
    ['thickness', '0,5mm', [0.0005]],
    ['density', '0,125', [0.125]],
    ['timestep', '1/60', [0.0167]],
    ['timestep', '1 / 120', [0.0083]],
    ['stretchLimit', '10 %', [0.1]],
    ['rotation', '90° 1.57rad -45 deg', [90, 89.9544, -45]],
    ['rotation', '90 0 45 deg', [90, 0, 45]],
    ['position', '5 cm, 10 cm, 1 m', [0.05, 0.1, 1]],
    ['position', '0 0 5 cm', [0, 0, 0.05]],
    ['position', '1,2,3', [1, 2, 3]],
    ['position', '1e-1 2 3', [0.1, 2, 3]],
    ['size', '1.5 x 1', [1.5, 1]],
    ['size', '150x100cm', [1.5, 1]],
    ['size', '150 × 100 cm', [1.5, 1]],
    ['size', '1.5m x 80cm', [1.5, 0.8]],
    ['size', '2 50cm', [2, 0.5]],
    ['pin', 'top-left top-right', ['top-left', 'top-right']],
    [
      'pin',
      'top bottom,vertices(1,2 3) box (0 0 0 1 1 1)',
      ['top', 'bottom', 'vertices(1,2 3)', 'box (0 0 0 1 1 1)'],
    ],
    ['cameraOrbit', '30° 1 rad auto', [30, 57.2958, 'auto']],
    ['alt', 'It costs 1,5 or 2', ['It costs 1,5 or 2']],
  ]) {
    it(`${name}="${text}" is read`, () => {
      expect(read(name, text)).to.deep.equal({ complaint: undefined, value });
    });
  }

  for (const [name, text, why] of [
    ['position', '0,5 1 0', /three lengths.*decimal with a point/],
    ['size', '0,5', /a width and a height.*decimal with a point/],
    ['density', '1,000', /a number from.*thousands with no mark/],
    ['size', '150 100 cm', /last number or for all/],
    ['pin', 'top left', /"top-left" or "top, left"/],
    ['pin', 'box(0 0 0 0,5 1 1)', /decimal with a point/],
    ['timestep', '1/0', /It must be a number from/],
    ['timestep', '5 cm', /It must be a number from/],
    ['edgeLength', '5 constructor', /auto, fit, source, or a length/],
  ]) {
    it(`${name}="${text}" is refused with the reason`, () => {
      const { value, complaint } = read(name, text);
      expect(value).to.equal(undefined);
      expect(complaint).to.match(why);
    });
  }

  it('is kept, with a warning, where a decimal comma leaves a list that is valid', () => {
    const { value, complaint } = read('position', '0,5 1');
    expect(value).to.deep.equal([0, 5, 1]);
    expect(complaint).to.match(/is read as three lengths.*decimal with a point/);
  });
});
