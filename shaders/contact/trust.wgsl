// Each vertex may end a collision step anywhere in a ball around its anchor. The neighbour search
// is complete for all such moves, so the phases are free inside the ball and never leave it.

import package::geometry::numeric::{HUGE, capped};
import package::state::cloth::{fabricOf, floorFor, isPinned, maxDisplacementOf, positionOf, vertices};
import package::state::proposal::candidates;
import package::safety::margins::{isFinite, roundoff};
import package::contact::state::{anchorOf, moves};
import package::contact::tuning::{DEFLECTION_ROOM, LEAST_LONG_RADIUS, LEAST_RADIUS, RADIUS_ROOM, THIN_LONG_RADIUS};

/** Thin cloth gets less, so that its layers are not all within reach of one another. */
fn leastRadius(i: u32) -> f32 {
  let thickness = fabricOf(i).thickness;
  return min(LEAST_RADIUS * vertices[i].spacing, select(HUGE, thickness, thickness > 0.0));
}

/** The radius for a vertex that is to go `distance` from its anchor. */
fn radiusFor(i: u32, distance: f32) -> f32 {
  // Thin layers cannot give way inside their gap, so they need room to be pushed on as they move.
  let onward = select(0.0, distance, fabricOf(i).thickness > 0.0);
  let room = max(RADIUS_ROOM * distance, onward + leastRadius(i));
  return room + roundoff(positionOf(i)) + roundoff(moves[i].remaining);
}

/** A long step's ball is around the proposal, so it needs room only for what contact will change. */
fn longRadius(i: u32) -> f32 {
  let deflection = max(moves[i].deflection, length(moves[i].correction));
  let thickness = fabricOf(i).thickness;
  let least = min(LEAST_LONG_RADIUS * vertices[i].spacing, select(HUGE, THIN_LONG_RADIUS * thickness, thickness > 0.0));
  let room = min(least + DEFLECTION_ROOM * deflection, maxDisplacementOf(i));
  return room + roundoff(positionOf(i)) + roundoff(moves[i].remaining);
}

/** The nearest a phase may come to `point`: above the floor, and well inside the ball. */
fn confine(i: u32, point: vec3f) -> vec3f {
  let anchor = anchorOf(i);
  if !isFinite(point) {
    return anchor;
  }
  let lowest = select(floorFor(moves[i].start.y), point.y, isPinned(i));
  let lifted = vec3f(point.x, max(point.y, lowest), point.z);
  let limit = 0.98 * (candidates[i].radius - roundoff(anchor));
  if distance(lifted, anchor) <= limit {
    return lifted;
  }
  return anchor + capped(lifted - anchor, max(limit, 0.0));
}
