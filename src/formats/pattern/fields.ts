/** Takes values out of a pattern's JSON. Each fault says `where` it is. */
import { ClothError } from '../../scene/errors.ts';

export type Fields = Record<string, unknown>;

export const fault = (where: string, problem: string) =>
  new ClothError('format', `In the pattern, ${where} ${problem}.`);

export function objectIn(value: unknown, where: string): Fields {
  if (typeof value === 'object' && value && !Array.isArray(value)) return value as Fields;
  throw fault(where, value === undefined ? 'is missing' : 'must be an object');
}

export function listIn(value: unknown, where: string): unknown[] {
  if (Array.isArray(value)) return value;
  throw fault(where, value === undefined ? 'is missing' : 'must be a list');
}

export function numbersIn(value: unknown, count: number, where: string): number[] {
  if (Array.isArray(value) && value.length === count && value.every(Number.isFinite))
    return value as number[];
  throw fault(where, `must be ${count} numbers`);
}
