import { pointAt, type Vector } from '../geometry/vector.ts';
import { byteToLinear, type Parser } from '../scene/values.ts';

let context: OffscreenCanvasRenderingContext2D | null | undefined;

/** Any CSS colour, as linear RGB. The browser reads it, by painting one pixel. */
export const color: Parser<Vector> = (text) => {
  context ??= new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  if (!context) return undefined;
  // A canvas ignores what it cannot read, and then keeps two different colours.
  const readings = ['#000', '#fff'].map(
    (before) => Object.assign(context!, { fillStyle: before }, { fillStyle: text }).fillStyle,
  );
  if (readings[0] !== readings[1]) return undefined;
  context.clearRect(0, 0, 1, 1);
  context.fillRect(0, 0, 1, 1);
  return pointAt([...context.getImageData(0, 0, 1, 1).data].map(byteToLinear), 0);
};
