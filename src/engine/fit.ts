/** Finds the edge length for `edge-length="fit"`. `docs/devices.md` describes the model. */
import { sweepsFor, SWEEPS } from '../dynamics/effort.ts';
import { mapPoints } from '../geometry/pose.ts';
import { surfaceArea } from '../geometry/surface.ts';
import { multiply } from '../geometry/vector.ts';
import type { PieceInput } from '../mesh/piece.ts';
import { autoTrianglesFor, EQUILATERAL } from '../prepare/resample/resolution.ts';
import type { PieceSettings, Settings } from '../scene/scene.ts';

const FIT = {
  /** The share of its own length that a step may take. The rest is for drawing, and for the slowest steps. */
  share: 0.5,
  /** All of a step but the solver's sweeps costs a vertex as much as this many of them. */
  otherSweeps: 24,
  /** How many times as much a step costs if cloth can land on something, and if it has a thickness too. */
  contact: 2,
  thickness: 2.5,
  /** Triangles that a sheet, and a file, keep on any device. Fewer no longer look like the cloth. */
  fewest: { sheet: 600, file: 2000 },
  /** From one edge length that is tried to the next. Less lets the noise of a measurement change the mesh. */
  rung: 2 ** 0.25,
};

/** The work that a device does in a second. It may stop measuring once it has found `enough`. */
export type Speedometer = (enough: number) => Promise<number>;

/** A step's work, in sweeps over one vertex. */
export const workOf = (vertices: number, sweeps: number): number =>
  vertices * (FIT.otherSweeps + Math.max(sweeps, SWEEPS.least));

export interface Fitting extends PieceInput {
  /** What kind it is, if it is to be fitted. A sheet's mesh is then that of `auto`. */
  kind?: 'sheet' | 'file';
}

function measure({ mesh, transform, kind }: Fitting) {
  const positions = mapPoints(mesh.positions, (point) => multiply(point, transform.scale));
  const area = surfaceArea({ positions, indices: mesh.indices });
  const own = mesh.indices.length / 3;
  const most = kind === 'file' ? autoTrianglesFor(own) : own;
  const fewest = kind ? Math.min(FIT.fewest[kind], most) : own;
  const edgeFor = (triangles: number) => Math.sqrt(area / triangles / EQUILATERAL);
  return { area, finest: edgeFor(most), coarsest: edgeFor(fewest) };
}

function factorFor({ pieces, colliders, floor }: Settings): number {
  const hangs = ({ pins }: PieceSettings) => pins.length > 0;
  const hasFloor = typeof floor === 'number' || (floor === 'auto' && !pieces.some(hangs));
  const lands = hasFloor || colliders.length > 0 || pieces.length > 1;
  const isThick = pieces.some(({ thickness }) => thickness !== 'auto');
  return (lands ? FIT.contact : 1) * (isThick ? FIT.thickness : 1);
}

/** For each piece, the edge length in the world that it is to be coarsened to, if any. All get the same, as far as they can. */
export async function fitEdges(
  pieces: readonly Fitting[],
  settings: Settings,
  speedometer: Speedometer,
): Promise<(number | undefined)[]> {
  if (!pieces.some(({ kind }) => kind)) return [];
  const { timestep } = settings;
  const sizes = pieces.map(measure);
  const edgesAt = (edge: number) =>
    sizes.map(({ finest, coarsest }) => Math.min(Math.max(edge, finest), coarsest));
  const speedFor = (edge: number) => {
    const edges = edgesAt(edge);
    const vertices = edges.reduce(
      (sum, e, p) => sum + sizes[p].area / (2 * EQUILATERAL * e * e),
      0,
    );
    const sweeps = edges.map((e, p) => sweepsFor(settings.pieces[p].fabric, e, timestep));
    return (factorFor(settings) * workOf(vertices, Math.max(...sweeps))) / (FIT.share * timestep);
  };

  let edge = Math.min(...sizes.map(({ finest }) => finest));
  const speed = await speedometer(speedFor(edge));
  const coarsest = Math.max(...sizes.map((size) => size.coarsest));
  while (edge > 0 && edge < coarsest && speedFor(edge) > speed) edge *= FIT.rung;
  return edgesAt(edge).map((e, p) => (e > sizes[p].finest ? e : undefined));
}
