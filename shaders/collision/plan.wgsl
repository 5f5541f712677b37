// Starts a collision step: finds the islands, their common motion and their pace, and proposes a
// short move for every vertex and collider.

import package::gpu::dispatch::{WORKGROUP, turn};
import package::gpu::numeric::{TINY, capped};
import package::mesh::cloth::{isVertex, neighbourOf, positions, vertices, world};
import package::mesh::pose::{chordBetween, turnPartly};
import package::colliders::state::{colliders, placements};
import package::collision::islands::{findIslands, found, isMoving, raise};
import package::collision::state::{CERTIFICATES, control, isDue, moves, tallies};
import package::collision::thickness::withThickness;
import package::collision::trust::{confine, radiusFor};

/** A move of less than this many strides counts as arrived. */
const ARRIVED = 0.002;
/** How many time steps ahead the budget sees the floor coming. Counters come back about this late. */
const LOOKAHEAD = 8.0;

/** Once a collision step finds nothing to do, neither will the rest of this time step. */
fn isFinished() -> bool {
  return control.stepsTaken > 0u && !isDue(0u);
}

@compute @workgroup_size(WORKGROUP)
fn survey(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if !isVertex(i) || isFinished() {
    return;
  }
  let here = positions[i];
  let remaining = moves[i].remaining;
  var longest = 0.0;
  for (var n = 0u; n < vertices[i].edgeCount; n++) {
    longest = max(longest, distance(here, positions[neighbourOf(i, n)]));
  }
  let part = vertices[i].part;
  raise(part, 0u, vec4f(max(here, here + remaining), withThickness(i, longest)));
  raise(part, 1u, vec4f(-min(here, here + remaining), radiusFor(i, vertices[i].stride)));
  raise(part, 2u, vec4f(remaining, length(remaining)));
  raise(part, 3u, vec4f(-remaining, 1.0 / vertices[i].stride));
}

/** Returns whether the island moves. */
fn paceIsland(island: u32) -> bool {
  let e = found[island];
  let perMetre = e.negatedBackward.w;
  // Of the moves' box, the point nearest to no move. It is zero on any axis along which a vertex
  // is held, and it takes no vertex past its target.
  let together = clamp(vec3f(), -e.negatedBackward.xyz, e.forward.xyz);
  let corner = max(e.forward.xyz - together, e.negatedBackward.xyz + together);
  let apart = min(length(corner), e.forward.w);
  let steps = max(1.0, ceil(apart * perMetre - ARRIVED));
  let first = control.stepsTaken == 0u;
  let moving = first || e.forward.w * perMetre > ARRIVED;
  let pace = 1.0 / min(steps, f32(turn));
  control.islands[island].pace = pace;
  control.islands[island].drift = pace * together;

  if first {
    // Common motion ends at once on impact, so ask early for the steps that it would take then.
    let landing = -e.negatedLow.y - LOOKAHEAD * e.negatedBackward.y < world.floorHeight;
    let wanted = select(apart, e.forward.w, landing || world.partCount + world.colliderCount > 1u) * perMetre;
    atomicMax(&control.counters.strides, bitcast<u32>(abs(wanted)));
  }
  return moving;
}

/** A collider that is near no cloth makes all its move at once. */
fn proposeForCollider(c: u32) {
  let p = placements[c];
  let island = control.islandOf[world.partCount + c];
  var drift = vec3f();
  var shift = select(vec3f(), p.intended.position - p.pose.position, isMoving(c));
  var share = f32(isMoving(c));
  if island < world.partCount {
    let pace = control.islands[island].pace;
    let stride = 1.0 / found[island].negatedBackward.w;
    let swing = colliders[c].size * chordBetween(p.pose.rotation, p.intended.rotation);
    drift = control.islands[island].drift;
    shift = capped(pace * shift - drift, stride);
    share = min(pace, stride / max(swing, TINY));
  }
  placements[c].drift = drift;
  placements[c].shift = shift;
  placements[c].rotation = turnPartly(p.pose.rotation, p.intended.rotation, share);
  placements[c].kept = 1.0;
}

/** `turn` is how many collision steps are left in this time step, this one included. */
@compute @workgroup_size(1)
fn plan() {
  if isFinished() {
    return;
  }
  findIslands();
  var moving = false;
  for (var island = 0u; island < world.partCount; island++) {
    if control.islandOf[island] == island && paceIsland(island) {
      moving = true;
    }
  }
  for (var c = 0u; c < world.colliderCount; c++) {
    proposeForCollider(c);
  }
  for (var n = 0u; n < CERTIFICATES; n++) {
    atomicStore(&control.due[n], u32(moving && n == 0u));
  }
  if moving {
    control.stepsTaken++;
    atomicStore(&control.pairCount, 0u);
    atomicStore(&control.guardCount, 0u);
    atomicStore(&control.fenceCount, 0u);
  }
}

@compute @workgroup_size(WORKGROUP)
fn propose(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if !isVertex(i) || !isDue(0u) {
    return;
  }
  let island = control.islandOf[vertices[i].part];
  let pace = control.islands[island].pace;
  let drift = control.islands[island].drift;
  let own = capped(pace * moves[i].remaining - drift, vertices[i].stride);
  let anchor = positions[i] + drift;
  moves[i].island = island;
  moves[i].anchor = anchor;
  moves[i].radius = radiusFor(i, length(own));
  moves[i].proposal = anchor + own;
  moves[i].candidate = confine(i, anchor + own);
  moves[i].examined = anchor;
  moves[i].remaining -= drift + own;
  moves[i].share = 1.0;
  moves[i].crowded = 0u;
  moves[i].stirred = 0u;
  for (var k = 0u; k < 3u; k++) {
    atomicStore(&tallies[i].shift[k], 0);
  }
  atomicStore(&tallies[i].failed, 0u);
  atomicStore(&tallies[i].tight, 0u);
}
