import { color, serializeRGB } from '@csstools/css-color-parser';
import { isTokenNode, parseListOfComponentValues } from '@csstools/css-parser-algorithms';
import { isTokenNumber, isTokenWhiteSpaceOrComment, tokenize } from '@csstools/css-tokenizer';
import { pointAt, type Vector } from '../geometry/vector.ts';
import { byteToLinear, type Parser } from '../scene/values.ts';

/** A CSS colour as linear RGB, without a browser. It is clipped to sRGB and rounded to bytes, as on a canvas. */
export const cssColor: Parser<Vector> = (css) => {
  const values = parseListOfComponentValues(tokenize({ css: css.trim() })).filter(
    (value) => !value.tokens().every(isTokenWhiteSpaceOrComment),
  );
  const parsed = values.length === 1 && color(values[0]);
  if (!parsed) return undefined;
  const bytes = serializeRGB(parsed, false).value.flatMap((node) =>
    isTokenNode(node) && isTokenNumber(node.value) ? Math.round(node.value[4].value) : [],
  );
  return pointAt(bytes.map(byteToLinear), 0);
};
