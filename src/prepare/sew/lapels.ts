/** Lays each lapel on the panel that it is sewn to, face to back. Drawn there from afar, it would turn over on the way, and twist. */
import { quatd } from 'wgpu-matrix';
import { place, rotate } from '../../geometry/pose.ts';
import { addScaled, type Vector } from '../../geometry/vector.ts';
import type { Pattern, PatternPanel } from '../../mesh/pattern.ts';
import { areaOf, lengthOf } from './outline.ts';
import { LAPEL_SHARE } from './tuning.ts';

const signedAreaOf = ({ edges }: PatternPanel) => areaOf(edges.flat());

/** Takes the x axis along the chord of an edge, from its middle, and the z axis to the panel's outside. */
function frameOf(panel: PatternPanel, edge: number) {
  const line = panel.edges[edge];
  const [[ax, ay], [bx, by]] = [line[0], line[line.length - 1]];
  const rotation = quatd.fromEuler(
    signedAreaOf(panel) > 0 ? 0 : Math.PI,
    0,
    Math.atan2(by - ay, bx - ax),
    'zyx',
  );
  return { rotation, position: [(ax + bx) / 2, (ay + by) / 2, 0] as Vector };
}

/** A lapel goes by its longest such stitch, and ends `gap` above the other panel. */
export function withLapelsLaid({ panels, stitches }: Pattern, gap: number): Pattern {
  const laid = [...panels];
  const lengthOfSide = ({ panel, edge }: { panel: number; edge: number }) =>
    lengthOf(panels[panel].edges[edge]);
  const sizeOf = ({ panel }: { panel: number }) => Math.abs(signedAreaOf(panels[panel]));
  const pairs = stitches
    .flatMap(({ isParallel, sides }) => (isParallel ? [sides, sides.toReversed()] : []))
    .filter(([lapel, under]) => sizeOf(lapel) < LAPEL_SHARE * sizeOf(under))
    .sort(([a], [b]) => lengthOfSide(a) - lengthOfSide(b));
  for (const [lapel, under] of pairs) {
    const [own, other] = [lapel, under].map(({ panel, edge }) => frameOf(panels[panel], edge));
    const { pose } = panels[under.panel];
    const rotation = quatd.multiply(
      pose.rotation,
      quatd.multiply(other.rotation, quatd.conjugate(own.rotation)),
    );
    const middle = place(pose, place(other, [0, 0, gap]));
    const position = addScaled(middle, rotate(rotation, own.position), -1);
    laid[lapel.panel] = { ...panels[lapel.panel], pose: { rotation, position } };
  }
  return { panels: laid, stitches };
}
