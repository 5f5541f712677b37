// The gap between layers. By default it is the repulsion distance, which needs no guards. A page may
// ask for more, or for so much less that layers rest face to face: then they are thin.

import package::state::cloth::{fabricOf, vertices};
import package::state::tuning::{BOUND_OVER_THICKNESS, THICKNESS_OVER_REACH, THICKNESS_OVER_SPACING, THIN};
import package::state::tuning::WATCHED_OVER_THICKNESS;

/** 0 if neither piece has a thickness. One that has wins over one that has not. */
fn thicknessBetween(a: u32, b: u32) -> f32 {
  let both = vec2f(fabricOf(a).thickness, fabricOf(b).thickness);
  return select(both.x + both.y, 0.5 * (both.x + both.y), all(both > vec2f()));
}

fn isThin(a: u32, b: u32) -> bool {
  let thickness = thicknessBetween(a, b);
  return thickness > 0.0 && thickness < THIN * max(vertices[a].medianEdge, vertices[b].medianEdge);
}

/** The search also lists the vertices that come this much farther from vertex `i` than the proof needs. */
fn searchedGap(i: u32) -> f32 {
  return BOUND_OVER_THICKNESS * fabricOf(i).thickness;
}

/** The same for guards. */
fn guardedGap(i: u32) -> f32 {
  return select(0.0, searchedGap(i), isThin(i, i));
}

/** For two primitives: the thickness of their guard, and the gap that the solver keeps if they are thin. */
fn gapsBetween(c: vec4u) -> vec2f {
  let spacing = min(min(vertices[c.x].spacing, vertices[c.y].spacing), min(vertices[c.z].spacing, vertices[c.w].spacing));
  let thin = thicknessBetween(c.x, c.w) * vec2f(THICKNESS_OVER_REACH, 1);
  return select(vec2f(THICKNESS_OVER_SPACING * spacing, 0), thin, isThin(c.x, c.w));
}

/** Whether contact wants a guard that the proof can do without. Its `separation` may shrink to `left`. */
fn isWatched(c: vec4u, separation: f32, left: f32) -> bool {
  let gaps = gapsBetween(c);
  return left <= gaps.x || separation <= WATCHED_OVER_THICKNESS * gaps.y;
}
