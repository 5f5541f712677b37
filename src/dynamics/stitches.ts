import { KEEPS_HEIGHT, MEETS_AT_PLACE, StitchLayout } from '../generated/shaders.ts';
import { StructArray } from '../gpu/struct.ts';
import type { Cloth } from '../mesh/cloth.ts';
import { stitchesIn } from '../mesh/seams.ts';
import { transformedPoints } from '../mesh/transform.ts';

/** The `stitches` of `shaders/dynamics/stitches.wgsl`. */
export function packStitches(cloth: Cloth): ArrayBuffer {
  const stitches = new StructArray(StitchLayout, cloth.pieceOf.length);
  stitches.setColumn('next', [...cloth.pieceOf.keys()]);
  const sets = stitchesIn(cloth);
  for (const members of sets)
    members.forEach((i, n) => stitches.set(i, { next: members.at(n - 1) }));
  for (const { source, vertices } of cloth.pieces) {
    for (const { vertex, meeting } of source.sewn ? [] : (source.guides ?? [])) {
      const i = vertices.start + source.renumbered[vertex];
      const place = meeting && transformedPoints(meeting, source.transform, cloth.origin);
      if (!place) stitches.set(i, { guide: KEEPS_HEIGHT });
      else
        for (const k of sets.find((members) => members.includes(i)) ?? [])
          stitches.set(k, { place, guide: MEETS_AT_PLACE });
    }
  }
  return stitches.bytes;
}
