/** Cuts the panels of a pattern out of cloth. Both sides of a stitch get as many vertices. */
import { mapPoints, place } from '../../geometry/pose.ts';
import { joinSurfaces } from '../../geometry/surface.ts';
import type { Mesh } from '../../mesh/mesh.ts';
import type { Pattern, PatternPanel, Point } from '../../mesh/pattern.ts';
import type { Guide, Seam } from '../../mesh/piece.ts';
import { checkVertices } from '../../mesh/sheet.ts';
import { ClothError } from '../../scene/errors.ts';
import { EQUILATERAL } from '../resample/resolution.ts';
import { Bisector } from './bisector.ts';
import { areaOf, crossingIn, divide, lengthOf } from './outline.ts';
import { triangulate } from './triangulate.ts';
import { AUTO_EDGES, SHORTEST_SEGMENT } from './tuning.ts';

/** How many times the outline of a panel may be made finer, if it is so narrow that its segments cross. */
const REFINEMENTS = 4;

export const areaOfPattern = ({ panels }: Pattern): number =>
  panels.reduce((sum, { edges }) => sum + Math.abs(areaOf(edges.flat())), 0);

export const autoEdgeOf = (pattern: Pattern): number =>
  Math.sqrt(areaOfPattern(pattern)) / AUTO_EDGES;

/** For each edge of each panel, the points at which its segments start. */
function outlinesOf({ panels, stitches }: Pattern, edge: number): Point[][][] {
  const lengths = panels.map(({ edges }) => edges.map(lengthOf));
  const edges = panels.map((_, p) =>
    Math.min(edge, lengths[p].reduce((sum, each) => sum + each) / 8),
  );
  const countFor = (size: number) => (size < SHORTEST_SEGMENT ? 0 : Math.max(Math.round(size), 1));
  for (let round = 0; ; round++) {
    const sizes = lengths.map((own, p) => own.map((length) => length / edges[p]));
    const counts = sizes.map((own) => own.map(countFor));
    for (const { sides } of stitches) {
      // In a gather, one side's segments are as much too long as the other's are too short.
      const [a, b] = sides.map((side) => sizes[side.panel][side.edge]);
      for (const side of sides)
        counts[side.panel][side.edge] = Math.max(
          countFor(Math.sqrt(a * b)),
          Math.min(countFor(Math.max(a, b)), 1),
        );
    }
    const outlines = panels.map((panel, p) =>
      panel.edges.map((line, e) => divide(line, counts[p][e])),
    );
    const crossed = outlines.flatMap((outline, p) => {
      const loop = outline.flat();
      return loop.length < 3 || crossingIn([[...loop, loop[0]]]) ? p : [];
    });
    if (crossed.length === 0) return outlines;
    if (round === REFINEMENTS) {
      const message = `In the pattern, panel "${panels[crossed[0]].names[0]}" has a part that is too narrow for edges of ${edge} m. Widen it, or use a shorter edge-length.`;
      throw new ClothError('format', message);
    }
    for (const p of crossed) edges[p] /= 1.5;
  }
}

/** Its UVs are its own coordinates, mirrored if those show it from the inside. */
function cutPanel(
  { pose }: PatternPanel,
  loop: Point[],
  stitched: Set<number>,
  edge: number,
): Mesh {
  const { points, indices } = triangulate(loop, edge);
  const side = Math.sign(areaOf(loop));
  const bisector = new Bisector({
    positions: mapPoints(
      points.flatMap((point) => [...point, 0]),
      (point) => place(pose, point),
    ),
    indices,
    uvs: Float32Array.from([...indices].flatMap((i) => [side * points[i][0], points[i][1]])),
  });
  bisector.splitChords(stitched);
  return bisector.mesh;
}

/** The mesh has a group for each panel, and each panel's vertices come together. */
export function cut(
  pattern: Pattern,
  edge: number,
  mostVertices?: number,
): { mesh: Mesh; seams: Seam[]; guides: Guide[] } {
  const { panels, stitches } = pattern;
  const area = areaOfPattern(pattern);
  const rim = panels.flatMap(({ edges }) => edges).reduce((sum, line) => sum + lengthOf(line), 0);
  const vertices = Math.round(area / (2 * EQUILATERAL * edge ** 2) + rim / edge / 2);
  checkVertices(`A pattern of ${Number(area.toPrecision(3))} m²`, edge, vertices, mostVertices);
  const outlines = outlinesOf(pattern, edge);
  const verticesOn = (side: { panel: number; edge: number }) => {
    const outline = outlines[side.panel];
    const [first, all] = [outline.slice(0, side.edge), outline].map((part) => part.flat().length);
    return Array.from({ length: outline[side.edge].length + 1 }, (_, n) => (first + n) % all);
  };
  const parts = panels.map((panel, p) => {
    const own = stitches.flatMap(({ sides }) => sides).filter((side) => side.panel === p);
    return cutPanel(panel, outlines[p].flat(), new Set(own.flatMap(verticesOn)), edge);
  });
  const firsts = parts.map((_, p) =>
    parts.slice(0, p).reduce((sum, part) => sum + part.positions.length / 3, 0),
  );
  const seams = stitches.map(({ name, sides, isParallel }): Seam => {
    const [a, b] = sides.map((side) => verticesOn(side).map((i) => firsts[side.panel] + i));
    return { name, pairs: a.map((i, n) => [i, b.at(isParallel ? n : -1 - n)!]) };
  });
  const mesh = {
    ...joinSurfaces(parts),
    uvs: Float32Array.from(parts.flatMap(({ uvs = [] }) => [...uvs])),
    groups: parts.map(({ indices }, p) => ({
      names: panels[p].names,
      triangles: indices.length / 3,
    })),
  };
  const isFree = (panel: number, edge: number) =>
    !stitches.some(({ sides }) => sides.some((side) => side.panel === panel && side.edge === edge));
  const guides = panels.flatMap(({ levelEdges }, panel) =>
    levelEdges
      .filter((edge) => isFree(panel, edge))
      .flatMap((edge) => verticesOn({ panel, edge }).map((i) => ({ vertex: firsts[panel] + i }))),
  );
  return { mesh, seams, guides };
}
