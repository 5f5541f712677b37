/** The most that is read. Each is checked before the memory for it is taken. */
import { ClothError } from '../scene/errors.ts';

/** Of one file. V8 holds no string of 512 MiB. */
export const MAX_BYTES = 500 * 2 ** 20;
/** Of one mesh, with every copy that the file places. */
export const MAX_TRIANGLES = 4_000_000;
export const MAX_VERTICES = 3 * MAX_TRIANGLES;

/** `things` is what is counted, in the plural. */
export function limit(count: number, most: number, things: string): void {
  if (count <= most) return;
  const [claimed, allowed] = [count, most].map((number) => number.toLocaleString('en'));
  throw new ClothError(
    'too-large',
    `The file asks for ${claimed} ${things}. The limit is ${allowed}.`,
  );
}
