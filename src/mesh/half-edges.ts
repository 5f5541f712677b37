/** A corner of a triangle also stands for the half-edge that leads from it to the next corner. */

export const next = (corner: number): number => (corner % 3 === 2 ? corner - 2 : corner + 1);
export const previous = (corner: number): number => (corner % 3 === 0 ? corner + 2 : corner - 1);
export const triangleOf = (corner: number): number => (corner / 3) | 0;

/** The three corners of each of the `triangles`. */
export const cornersIn = (triangles: ArrayLike<number>): Uint32Array<ArrayBuffer> =>
  new Uint32Array(3 * triangles.length).map((_, n) => 3 * triangles[triangleOf(n)] + (n % 3));

/** Links the half-edges of each edge in a cycle. One on a boundary is its own mate. */
export function findMates(indices: Uint32Array, vertexCount: number): Int32Array {
  const firstAt = new Int32Array(vertexCount).fill(-1);
  const after = new Int32Array(indices.length);
  for (let c = 0; c < indices.length; c++) {
    const lower = Math.min(indices[c], indices[next(c)]);
    after[c] = firstAt[lower];
    firstAt[lower] = c;
  }
  const mates = new Int32Array(indices.length);
  const seenFrom = new Int32Array(vertexCount).fill(-1);
  const seenAs = new Int32Array(vertexCount);
  for (let lower = 0; lower < vertexCount; lower++) {
    for (let c = firstAt[lower]; c >= 0; c = after[c]) {
      const upper = Math.max(indices[c], indices[next(c)]);
      if (seenFrom[upper] === lower) {
        mates[c] = mates[seenAs[upper]];
        mates[seenAs[upper]] = c;
      } else {
        seenFrom[upper] = lower;
        seenAs[upper] = mates[c] = c;
      }
    }
  }
  return mates;
}

export const hasTwoFaces = (mates: Int32Array, c: number): boolean =>
  mates[c] !== c && mates[mates[c]] === c;

/** The triangles that face the other way from most of their sheet. */
export function findReversed(indices: Uint32Array, mates: Int32Array): number[] {
  const signs = new Int8Array(indices.length / 3);
  const reversed: number[] = [];
  for (let seed = 0; seed < signs.length; seed++) {
    if (signs[seed]) continue;
    signs[seed] = 1;
    const sheet = [seed];
    let votes = 0;
    for (const t of sheet) {
      votes += signs[t];
      for (let c = 3 * t; c < 3 * t + 3; c++) {
        const other = triangleOf(mates[c]);
        if (signs[other] || !hasTwoFaces(mates, c)) continue;
        signs[other] = indices[c] === indices[mates[c]] ? -signs[t] : signs[t];
        sheet.push(other);
      }
    }
    for (const t of sheet) if (signs[t] === (votes < 0 ? 1 : -1)) reversed.push(t);
  }
  return reversed;
}
