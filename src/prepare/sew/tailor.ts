/** Gives the pieces of a scene their seams and their flat rest shapes, once they have been resampled. */
import { mapPoints } from '../../geometry/pose.ts';
import { surfaceArea, type Surface } from '../../geometry/surface.ts';
import { pointAt, type Vector } from '../../geometry/vector.ts';
import type { Mesh } from '../../mesh/mesh.ts';
import { withPanels } from '../../mesh/panels.ts';
import type { Pattern } from '../../mesh/pattern.ts';
import type { PieceInput } from '../../mesh/piece.ts';
import type { Guide } from '../../mesh/piece.ts';
import type { Warn } from '../../scene/errors.ts';
import type { FileSource } from '../../scene/scene.ts';
import { EQUILATERAL } from '../resample/resolution.ts';
import {
  colliderSurface,
  collisionMeshIn,
  pieceSurface,
  type PlacedShape,
} from '../surroundings.ts';
import { arrange } from './arrange.ts';
import { autoEdgeOf, cut } from './cut.ts';
import { withLapelsLaid } from './lapels.ts';
import { meetingsOf, raisedMeetingsOf } from './meetings.ts';
import { stitchLines } from './lines.ts';
import { restFromUvs } from './rest-from-uvs.ts';

/** One that has no `source` is only in the others' way. */
export interface Order extends Pick<PieceInput, 'mesh' | 'transform'> {
  source?: FileSource;
  /** Its mesh as it was read. */
  file?: Mesh;
  /** What the device can afford, in metres. */
  leastEdge?: number;
}

export interface Orders {
  pieces: readonly Order[];
  colliders: readonly PlacedShape[];
  mostVertices?: number;
}

type Made = Omit<PieceInput, 'transform'>;

const sizeOf = ({ transform: { scale } }: Order) => Math.sqrt(Math.abs(scale[0] * scale[1]));

const unscaled = ({ transform }: Order, point: Vector) =>
  pointAt(
    point.map((x, k) => x / transform.scale[k]),
    0,
  );

/** The colliders in the piece's frame, which has its scale applied. */
const bodiesFor = ({ transform }: Order, { colliders }: Orders) =>
  colliders.map((each) => collisionMeshIn(transform, colliderSurface(each)));

const inOwnCoordinates = (order: Order, meetings: readonly Required<Guide>[]): Guide[] =>
  meetings.map(({ vertex, meeting }) => ({ vertex, meeting: unscaled(order, meeting) }));

function fromPattern(order: Order, pattern: Pattern, orders: Orders, warn: Warn): Made {
  const { source, transform, leastEdge = 0 } = order;
  const asked = source?.edgeLength;
  const edge = Math.max(
    typeof asked === 'number' ? asked : sizeOf(order) * autoEdgeOf(pattern),
    leastEdge,
  );
  const ownEdge = edge / sizeOf(order);
  const { mesh, seams, guides } = cut(
    withLapelsLaid(pattern, ownEdge),
    ownEdge,
    orders.mostVertices,
  );
  const surface = pieceSurface({ mesh, transform }).surface as Surface<Float64Array>;
  const bodies = bodiesFor(order, orders);
  const others = orders.pieces
    .filter((each) => each !== order)
    .map((each) => collisionMeshIn(transform, pieceSurface(each)));
  arrange(surface, mesh.groups ?? [], [...bodies, ...others], edge);
  const collars = seams.filter((_, n) => pattern.stitches[n].isParallel);
  const meetings = [
    ...raisedMeetingsOf(surface, collars),
    ...meetingsOf(surface, seams, bodies, edge),
  ];
  const positions = mapPoints(surface.positions, (point) => unscaled(order, point));
  const uvs = mesh.uvs?.map((x) => x * sizeOf(order));
  return {
    ...withPanels({ ...mesh, positions, uvs }, source?.panels, warn),
    ...{ seams, guides: [...guides, ...inOwnCoordinates(order, meetings)], isLaidOut: true },
  };
}

function fromLines(order: Order, file: Mesh, orders: Orders, warn: Warn): Made {
  const edge = Math.sqrt((3 * surfaceArea(order.mesh)) / order.mesh.indices.length / EQUILATERAL);
  const { mesh, seams } = stitchLines(file, order.mesh, edge, warn);
  if (seams.length === 0) return { mesh: order.mesh };
  if (order.source?.isCarried) {
    warn({
      code: 'ignored',
      message: 'A piece that is sewn is drawn as it is simulated, without detail="file".',
    });
  }
  const { surface } = pieceSurface({ ...order, mesh });
  const meetings = meetingsOf(surface, seams, bodiesFor(order, orders), edge * sizeOf(order));
  return { mesh, seams, guides: inOwnCoordinates(order, meetings) };
}

function fromFile(order: Order, file: Mesh, orders: Orders, warn: Warn): Made {
  const made = order.source?.sewsLines
    ? fromLines(order, file, orders, warn)
    : { mesh: order.mesh };
  if (!order.source?.restsOnUvs) return made;
  const { uvs } = made.mesh;
  const flatRest =
    uvs && restFromUvs(pieceSurface({ ...order, ...made }).surface, uvs, sizeOf(order));
  const cause = uvs?.some(Boolean)
    ? 'its UVs are too distorted to be its pattern'
    : 'it has no UVs';
  if (!flatRest)
    warn({ code: 'attribute', message: `rest="uv" is ignored for a piece, since ${cause}.` });
  return { ...made, flatRest };
}

export function tailor(orders: Orders, warn: Warn): (Made | undefined)[] {
  const pieces = orders.pieces.map((order) => ({ ...order }));
  return pieces.map((order) => {
    const { file } = order;
    if (!file) return undefined;
    const made = file.pattern
      ? fromPattern(order, file.pattern, { ...orders, pieces }, warn)
      : fromFile(order, file, orders, warn);
    order.mesh = made.mesh;
    return made;
  });
}
