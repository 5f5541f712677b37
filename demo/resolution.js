/** The resolutions that the user can choose in place of `edge-length="fit"`. */

/** From coarse to fine, with the factor on each scene's edge length. */
export const LEVELS = [
  { name: 'Draft', coarseness: 2.3 },
  { name: 'Coarse', coarseness: 1.5 },
  { name: 'Medium', coarseness: 1 },
  { name: 'Fine', coarseness: 0.72 },
];

/** That of the level which the page's control has, or `undefined` for `fit`. */
export const chosenCoarseness = () =>
  LEVELS[document.getElementById('resolution').value]?.coarseness;

/** The vertices that a user's file may have at the medium level. */
const VERTICES = 8000;

/** The edge length that brings a `snapshot` within its level's vertices, if it has more. */
export function edgeFor({ restPositions, indices }, coarseness) {
  if (restPositions.length / 3 <= VERTICES / coarseness ** 2) return undefined;
  let area = 0;
  for (let n = 0; n < indices.length; n += 3) {
    const [a, b, c] = [0, 1, 2].map((k) => restPositions.subarray(3 * indices[n + k]));
    const [u, v] = [b, c].map((end) => [0, 1, 2].map((k) => end[k] - a[k]));
    const normal = [1, 2, 0].map((k) => u[k] * v[(k + 1) % 3] - u[(k + 1) % 3] * v[k]);
    area += Math.hypot(...normal) / 2;
  }
  // An even mesh has √3/2 of its edge length squared for each vertex.
  return coarseness * Math.sqrt(area / VERTICES / Math.sqrt(0.75));
}
