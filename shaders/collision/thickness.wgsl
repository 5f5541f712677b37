// The gap between layers. By default it is the repulsion distance, which needs no guards. A page may
// ask for more, or for so much less that layers rest face to face: then they are thin.

import package::mesh::cloth::{fabricOf, vertices};

/** Repulsion between vertices cannot keep a gap under this many strides: 0.7 edge lengths. */
const THIN = 1.4;
/** Bounds allow for this many times the thickness. */
const ROOM = 1.2;

/** 0 if neither piece has a thickness. One that has wins over one that has not. */
fn thicknessBetween(a: u32, b: u32) -> f32 {
  let both = vec2f(fabricOf(a).thickness, fabricOf(b).thickness);
  return select(both.x + both.y, 0.5 * (both.x + both.y), all(both > vec2f()));
}

fn isThin(a: u32, b: u32) -> bool {
  let thickness = thicknessBetween(a, b);
  return thickness > 0.0 && thickness < THIN * max(vertices[a].stride, vertices[b].stride);
}

/** What vertex `i` adds to its squared bound, so that whatever is within its thickness has a guard. */
fn thinAllowance(i: u32) -> f32 {
  let reach = ROOM * fabricOf(i).thickness;
  return select(0.0, reach * reach, isThin(i, i));
}

/** An edge length whose bound takes in that of `longest` and the thickness, be it thin or thick. */
fn withThickness(i: u32, longest: f32) -> f32 {
  return length(vec2f(longest, 2.0 * ROOM * fabricOf(i).thickness));
}
