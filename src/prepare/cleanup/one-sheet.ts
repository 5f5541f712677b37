/** Leaves one sheet of each surface that a file has twice, as a copy or as the two skins of a thickness. */
import type { Surface } from '../../geometry/surface.ts';
import { within } from '../../geometry/work.ts';
import type { Warn } from '../../scene/errors.ts';
import { findCopies } from './copies.ts';
import { partsOf } from './parts.ts';
import { findOuterSkin } from './skins.ts';

const TO_KEEP = 'Set edge-length="source" to keep all of its triangles.';

/** The `triangles` that stay, in their order, and whether any are of a skin. */
export function* findOneSheet(surface: Surface, mates: Int32Array, warn: Warn) {
  const parts = partsOf(surface, mates);
  yield 0;
  const copies = findCopies(parts);
  const kept: number[][] = [];
  let [thickest, done] = [0, 0];
  for (const part of parts.filter((each) => !copies.has(each))) {
    const share = part.indices.length / surface.indices.length;
    const skin = yield* within(done, (done += share), findOuterSkin(part));
    thickest = Math.max(thickest, skin?.thickness ?? 0);
    kept.push(skin?.triangles.map((t) => part.triangles[t]) ?? part.triangles);
  }
  if (copies.size > 0) {
    const message = `The file has a surface twice, and it is simulated as one sheet. ${TO_KEEP}`;
    warn({ code: 'ignored', message });
  }
  if (thickest > 0) {
    const message =
      `The file has cloth with a thickness of ${Number((1000 * thickest).toPrecision(2))} mm, ` +
      `which is simulated as one sheet, without its inner skin and rim. ${TO_KEEP}`;
    warn({ code: 'ignored', message });
  }
  return { triangles: Uint32Array.from(kept.flat()).sort(), isSkin: thickest > 0 };
}
