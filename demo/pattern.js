/** A sundress for the dress form, as a sewing pattern in GarmentCode's format. Centimetres. */

/** Each corner is [x, y], and may go on with the control point of a curve to the next. A back is turned to face the other way. */
export function panel(corners, [x, y, z], label) {
  return {
    vertices: corners.map((corner) => corner.slice(0, 2)),
    edges: corners.map(([, , ...control], n) => ({
      endpoints: [n, (n + 1) % corners.length],
      ...(control.length > 0 && { curvature: { type: 'quadratic', params: [control] } }),
    })),
    translation: [x, y, z],
    rotation: [0, z < 0 ? 180 : 0, 0],
    label,
  };
}

/** Each stitch is [panel, edge, panel, edge], and may go on with a flag. */
export const patternOf = (panels, stitches) => ({
  pattern: {
    panels,
    stitches: stitches.map(([a, from, b, to, ...flag]) => [
      { panel: a, edge: from },
      { panel: b, edge: to },
      ...flag,
    ]),
  },
  properties: { units_in_meter: 100, curvature_coords: 'relative' },
});

// prettier-ignore
const bodice = (neckline) => [[-18, 0], [18, 0], [22.5, 18, 0.3, 0.22], [12.5, 37.5], [8, 38.5, 0.5, neckline], [-8, 38.5], [-12.5, 37.5, 0.7, 0.22], [-22.5, 18]];
// prettier-ignore
const BAND = [[-17, 0], [17, 0], [17, 5], [-17, 5]];
// prettier-ignore
const SKIRT = [[-42, -50, 0.5, -0.14], [42, -50], [23, 0, 0.5, 0.1], [-23, 0]];

/** Its hem keeps its height while it is sewn, or the dress would ride up the form. */
function skirtAt(z) {
  const skirt = panel(SKIRT, [0, 100, z], 'skirt');
  skirt.edges[0].label = 'lower_interface';
  return skirt;
}

export const sundress = () =>
  patternOf(
    {
      front: panel(bodice(1.5), [0, 108, 20]),
      back: panel(bodice(0.9), [0, 108, -20]),
      'band front': panel(BAND, [0, 101.5, 20], 'waistband'),
      'band back': panel(BAND, [0, 101.5, -20], 'waistband'),
      'skirt front': skirtAt(20),
      'skirt back': skirtAt(-20),
    },
    [
      ...[1, 3, 5, 7].map((edge) => ['front', edge, 'back', 8 - edge]),
      ...[1, 3].flatMap((edge) =>
        ['band', 'skirt'].map((name) => [`${name} front`, edge, `${name} back`, 4 - edge]),
      ),
      ...['front', 'back'].flatMap((side) => [
        [side, 0, `band ${side}`, 2],
        [`band ${side}`, 0, `skirt ${side}`, 2],
      ]),
    ],
  );

/** The outlines of a pattern like those above, with its fronts over its backs, as SVG. `fillOf` takes a panel. */
export function drawingOf({ pattern: { panels } }, fillOf) {
  const paths = Object.values(panels).map((each) => {
    const { vertices, edges, translation } = each;
    const steps = edges.map(({ endpoints, curvature }) => {
      const [[ax, ay], [bx, by]] = endpoints.map((i) => vertices[i]);
      const [u, v] = curvature?.params[0] ?? [0.5, 0];
      return `Q${ax + u * (bx - ax) - v * (by - ay)} ${ay + u * (by - ay) + v * (bx - ax)} ${bx} ${by}`;
    });
    const place = `translate(0 ${(translation[2] < 0 ? 260 : 150) - translation[1]}) scale(1 -1)`;
    return `<path transform="${place}" fill="${fillOf(each)}" d="M${vertices[0].join(' ')}${steps.join('')}Z"/>`;
  });
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="-46 0 92 220" stroke="#3b2a20" stroke-width="0.4">${paths.join('')}</svg>`;
  return new Blob([svg], { type: 'image/svg+xml' });
}
