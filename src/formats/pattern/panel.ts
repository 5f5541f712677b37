/** One panel of a pattern. */
import { quaternionOf } from '../../geometry/pose.ts';
import { pointAt, scaled, addScaled, type Vector } from '../../geometry/vector.ts';
import type { PatternPanel, Point } from '../../mesh/pattern.ts';
import { crossingIn } from '../../prepare/sew/outline.ts';
import { limit } from '../limits.ts';
import { quote } from '../reading.ts';
import { arc, beside, bezier } from './curves.ts';
import { fault, listIn, numbersIn, objectIn, type Fields } from './fields.ts';

const MOST_EDGES = 500;
/** The share by which a radius may be short of half its chord, as that of a half circle is once it has been rounded. */
const ROUNDING = 1e-3;
const LEVEL_LABELS: unknown[] = ['lower_interface', 'strapless_top'];
const CONTROL_POINTS: Record<string, number> = { quadratic: 1, cubic: 2 };

/** From the pattern's `properties`. */
export interface Conventions {
  metres: number;
  /** Whether a bare control point is in the panel's coordinates, and not in its edge's. */
  isAbsolute: boolean;
  isCentred: boolean;
}

function pointIn(value: unknown, where: string): Point {
  const [x, y] = numbersIn(value, 2, where);
  return [x, y];
}

function curveOf(
  a: Point,
  b: Point,
  curvature: unknown,
  isAbsolute: boolean,
  edge: string,
): Point[] {
  const where = `the curvature of ${edge}`;
  if (curvature === undefined || curvature === null) return [];
  if (Array.isArray(curvature)) {
    const control = pointIn(curvature, where);
    return bezier([a, isAbsolute ? control : beside(a, b, control), b]);
  }
  const { type, params } = objectIn(curvature, where);
  if (type === 'circle') {
    const flagged = listIn(params, where).map((x) => (typeof x === 'boolean' ? Number(x) : x));
    const [radius, large, right] = numbersIn(flagged, 3, where);
    const reaches = 2 * radius * (1 + ROUNDING) >= Math.hypot(b[0] - a[0], b[1] - a[1]);
    if (reaches) return arc(a, b, radius, large !== 0, right !== 0);
    throw fault(
      edge,
      `has a radius of ${radius}, which is less than half the way between its ends`,
    );
  }
  const count = CONTROL_POINTS[type as string];
  if (listIn(params, where).length !== count) {
    throw fault(where, 'must be a circle, a quadratic with one control point, or a cubic with two');
  }
  return bezier([
    a,
    ...listIn(params, where).map((point) => beside(a, b, pointIn(point, where))),
    b,
  ]);
}

function edgesOf(panel: Fields, corners: Point[], isAbsolute: boolean, where: string): Point[][] {
  const listed = listIn(panel.edges, `the list of edges of ${where}`);
  limit(listed.length, MOST_EDGES, `edges in ${where}`);
  const edges = listed.map((value, n) => {
    const edge = `edge ${n} of ${where}`;
    const { endpoints, curvature } = objectIn(value, edge);
    const ends = numbersIn(endpoints, 2, `the endpoints of ${edge}`);
    const [a, b] = ends.map((i) => {
      if (i in corners) return corners[i];
      throw fault(edge, `ends at vertex ${i}, but the panel has ${corners.length}, counted from 0`);
    });
    if (a[0] === b[0] && a[1] === b[1]) throw fault(edge, 'has no length');
    return { ends, points: [a, ...curveOf(a, b, curvature, isAbsolute, edge), b] };
  });
  edges.forEach(({ ends: [, end] }, n) => {
    const next = (n + 1) % edges.length;
    const [start] = edges[next].ends;
    if (start === end) return;
    throw fault(
      `the outline of ${where}`,
      `does not close: edge ${n} ends at vertex ${end}, and edge ${next} starts at vertex ${start}`,
    );
  });
  const outline = edges.map(({ points }) => points);
  if (outline.flat().length < 6) throw fault(`the outline of ${where}`, 'encloses nothing');
  const crossing = crossingIn(outline);
  if (crossing)
    throw fault(`the outline of ${where}`, `crosses itself, at edges ${crossing.join(' and ')}`);
  return outline;
}

export function readPanel(name: string, value: unknown, conventions: Conventions): PatternPanel {
  const { metres, isAbsolute, isCentred } = conventions;
  const where = `panel ${quote(name)}`;
  const panel = objectIn(value, where);
  const corners = listIn(panel.vertices, `the list of vertices of ${where}`).map((point, n) =>
    pointIn(point, `vertex ${n} of ${where}`),
  );
  const [translation, rotation] = ['translation', 'rotation'].map((key) =>
    pointAt(numbersIn(panel[key] ?? [0, 0, 0], 3, `the ${key} of ${where}`), 0),
  );
  const centre = corners.reduce<Vector>(
    (sum, point) => addScaled(sum, [...point, 0], Number(isCentred) / corners.length),
    [0, 0, 0],
  );
  return {
    names: typeof panel.label === 'string' ? [name, panel.label] : [name],
    edges: edgesOf(panel, corners, isAbsolute, where).map((points) =>
      points.map(([x, y]) => [metres * (x - centre[0]), metres * (y - centre[1])]),
    ),
    levelEdges: (panel.edges as Fields[]).flatMap(({ label }, n) =>
      LEVEL_LABELS.includes(label) ? n : [],
    ),
    pose: {
      rotation: quaternionOf(rotation),
      position: scaled(addScaled(translation, centre, 1), metres),
    },
  };
}
