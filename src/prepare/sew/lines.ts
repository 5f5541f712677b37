/** Makes seams of a file's loose edges, on the mesh that the file has been resampled to. */
import { pointToSegment } from '../../geometry/proximity.ts';
import { distance, dot, normalize, pointAt, subtract, type Vector } from '../../geometry/vector.ts';
import { findMates, next } from '../../mesh/half-edges.ts';
import type { Mesh } from '../../mesh/mesh.ts';
import type { Seam } from '../../mesh/piece.ts';
import type { Warn } from '../../scene/errors.ts';
import { Bisector } from './bisector.ts';
import { ON_BORDER, SEAM_CORNER } from './tuning.ts';

type Line = readonly [number, number];

/** For each vertex on a border, its neighbours there. */
function bordersOf(indices: Uint32Array, count: number): Map<number, number[]> {
  const borders = new Map<number, number[]>();
  findMates(indices, count).forEach((mate, c) => {
    const ends = [indices[c], indices[next(c)]];
    for (const [a, b] of mate === c ? [ends, ends.toReversed()] : [])
      borders.set(a, [...(borders.get(a) ?? []), b]);
  });
  return borders;
}

/** The lines between vertices of faces, and those faces, with one vertex at each place. A glTF file's lines have vertices of their own. */
function weldedLines({ positions, indices, lines = new Uint32Array() }: Mesh) {
  const keyOf = (i: number) => pointAt(positions, i).join();
  const firsts = new Map([...indices].map((i) => [keyOf(i), i]));
  const found = new Map<string, Line>();
  let strays = 0;
  for (let n = 0; n < lines.length; n += 2) {
    const [a, b] = [lines[n], lines[n + 1]].map((i) => firsts.get(keyOf(i)));
    if (a === undefined || b === undefined) strays++;
    else if (a !== b) found.set([a, b].sort().join(), [a, b]);
  }
  return { lines: found, strays, indices: indices.map((i) => firsts.get(keyOf(i))!) };
}

/** Rows of lines like the rungs of a ladder. Each row ends at a corner, which it shares with the next. */
function laddersOf(
  lines: Map<string, Line>,
  borders: Map<number, number[]>,
  at: (i: number) => Vector,
): Line[][] {
  const rungsBeside = ([a, b]: Line) =>
    (borders.get(a) ?? []).flatMap((c) =>
      (borders.get(b) ?? []).flatMap((d): Line[] =>
        c !== b && d !== a && lines.has([c, d].sort().join()) ? [[c, d]] : [],
      ),
    );
  const goesOn = (before: Line, rung: Line, after: Line) =>
    [0, 1].every((side) => {
      const [a, b, c] = [before, rung, after].map((line) => at(line[side]));
      return dot(normalize(subtract(b, a)), normalize(subtract(c, b))) > SEAM_CORNER;
    });
  const climbed = new Set<string>();
  const climbs = (from: Line, to: Line) => {
    const key = [from, to]
      .map((rung) => rung.toSorted().join())
      .sort()
      .join(' ');
    return !climbed.has(key) && Boolean(climbed.add(key));
  };
  const extend = (ladder: Line[]) => {
    for (;;) {
      const [before, rung] = ladder.slice(-2);
      const after = rungsBeside(rung).find(
        (each) => goesOn(before, rung, each) && climbs(rung, each),
      );
      if (!after) return ladder;
      ladder.push(after);
    }
  };
  return [...lines.values()].flatMap((rung) => {
    const beside = rungsBeside(rung);
    if (beside.length === 0) return [[rung]];
    return beside.flatMap((each) =>
      climbs(rung, each) ? [extend(extend([rung, each]).reverse())] : [],
    );
  });
}

/** The vertices that stand for a rail of a ladder, in order. */
function verticesAlong(
  rail: readonly Vector[],
  among: readonly number[],
  at: (i: number) => Vector,
  edge: number,
): number[] {
  const nearestTo = (point: Vector) =>
    among.reduce((a, b) => (distance(at(b), point) < distance(at(a), point) ? b : a));
  const [first, last] = [rail[0], rail[rail.length - 1]].map(nearestTo);
  const between = rail
    .slice(1)
    .flatMap((end, n) =>
      among
        .filter(
          (i) =>
            i !== first && i !== last && pointToSegment(at(i), rail[n], end) < ON_BORDER * edge,
        )
        .sort((a, b) => distance(at(a), rail[n]) - distance(at(b), rail[n])),
    );
  return first === last && between.length === 0 ? [first] : [first, ...new Set(between), last];
}

/** Splits edges until both sides of each seam have as many vertices. */
export function stitchLines(
  file: Mesh,
  mesh: Mesh,
  edge: number,
  warn: Warn,
): { mesh: Mesh; seams: Seam[] } {
  const { lines, strays, indices } = weldedLines(file);
  if (strays > 0 || lines.size === 0) {
    const message =
      strays > 0
        ? `sew="lines" leaves out ${strays} loose edges, which do not end on vertices of the cloth.`
        : 'sew="lines" is ignored, since the file has no loose edges. In Blender, export OBJ, or glTF with "Loose Edges".';
    warn({ code: 'ignored', message });
  }
  const inFile = (i: number) => pointAt(file.positions, i);
  const ladders = laddersOf(lines, bordersOf(indices, file.positions.length / 3), inFile);
  const bisector = new Bisector(mesh);
  const at = (i: number) => pointAt(bisector.positions, i);
  const onBorders = [...bordersOf(mesh.indices, mesh.positions.length / 3).keys()];
  const all = [...new Set(mesh.indices)];
  const seams = ladders.map((ladder): Seam => {
    const among = ladder.length > 1 && onBorders.length > 0 ? onBorders : all;
    const sides = [0, 1].map((side) =>
      verticesAlong(
        ladder.map((rung) => inFile(rung[side])),
        among,
        at,
        edge,
      ),
    );
    const [few, many] = sides.sort((a, b) => a.length - b.length);
    while (few.length > 1 && few.length < many.length) {
      const lengths = few.slice(1).map((i, n) => distance(at(few[n]), at(i)));
      const n = lengths.indexOf(Math.max(...lengths));
      few.splice(n + 1, 0, bisector.split(few[n], few[n + 1]));
    }
    const [a, b] = ladder[ladder.length >> 1].map((i) =>
      inFile(i)
        .map((x) => Number(x.toPrecision(3)))
        .join(' '),
    );
    return {
      name: `the seam that has the line from (${a}) to (${b})`,
      pairs: few.map((i, n) => [i, many[n]]),
    };
  });
  bisector.splitChords(new Set(seams.flatMap(({ pairs }) => pairs.flat())));
  return { mesh: bisector.mesh, seams };
}
