// Starts a collision step: finds the islands, their common motion and their pace, and proposes a
// short move for every vertex and collider.

import package::geometry::numeric::{TINY, capped, packAxis};
import package::geometry::pose::{chordBetween, turnPartly};
import package::gpu::dispatch::{WORKGROUP, argument};
import package::state::cloth::{inverseMassOf, isVertex, maxDisplacementOf, neighbourOf, othersInFan, positions, vertices};
import package::state::cloth::world;
import package::state::colliders::{colliders, poses};
import package::state::proposal::{ColliderMove, EXAMINATIONS, candidates, isDue, newPlan, plan, schedule};
import package::state::thickness::searchedGap;
import package::safety::collider_guards::endPose;
import package::contact::account::accountForStep;
import package::contact::drive::drives;
import package::contact::islands::{findIslands, found, isMoving, raise};
import package::contact::state::{anchorOf, control, moves};
import package::contact::trust::{confine, radiusFor};
import package::contact::tuning::{ARRIVED, LOOKAHEAD};

@compute @workgroup_size(WORKGROUP)
fn survey(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  accountForStep(i);
  let isFinished = control.stepsTaken > 0u && !isDue(0u);
  if !isVertex(i) || isFinished {
    return;
  }
  let here = positions[i];
  let remaining = moves[i].remaining;
  var longest = 0.0;
  for (var n = 0u; n < vertices[i].edgeCount; n++) {
    longest = max(longest, distance(here, positions[neighbourOf(i, n)]));
  }
  let part = vertices[i].part;
  raise(part, 0u, vec4f(max(here, here + remaining), length(vec2f(longest, 2.0 * searchedGap(i)))));
  raise(part, 1u, vec4f(-min(here, here + remaining), radiusFor(i, maxDisplacementOf(i))));
  raise(part, 2u, vec4f(remaining, length(remaining)));
  raise(part, 3u, vec4f(-remaining, 1.0 / maxDisplacementOf(i)));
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
  let pace = 1.0 / min(steps, f32(argument));
  control.paces[island] = pace;
  newPlan.members[island].drift = pace * together;

  if first {
    // Common motion ends at once on impact, so ask early for the steps that it would take then.
    let landing = -e.negatedLow.y - LOOKAHEAD * e.negatedBackward.y < world.floorHeight;
    let wanted = select(apart, e.forward.w, landing || world.partCount + world.colliderCount > 1u) * perMetre;
    atomicMax(&control.counters.travel, bitcast<u32>(abs(wanted)));
  }
  return moving;
}

/** A collider that is near no cloth makes all its move at once. */
fn proposeForCollider(c: u32) {
  let intended = drives[c].intended;
  let island = newPlan.members[world.partCount + c].island;
  let drift = newPlan.members[island].drift;
  var shift = select(vec3f(), intended.position - poses[c].position, isMoving(c));
  var share = f32(isMoving(c));
  if island < world.partCount {
    let most = 1.0 / found[island].negatedBackward.w;
    let swing = colliders[c].size * chordBetween(poses[c].rotation, intended.rotation);
    shift = capped(control.paces[island] * shift - drift, most);
    share = min(control.paces[island], most / max(swing, TINY));
  }
  newPlan.colliders[c] = ColliderMove(turnPartly(poses[c].rotation, intended.rotation, share), shift, 1.0);
  drives[c].next = endPose(c, drift, newPlan.colliders[c], 1.0);
  atomicStore(&schedule.colliderCuts[c], 0u);
}

/** `argument` is how many collision steps are left in this time step, this one included. */
@compute @workgroup_size(1)
fn planIslands() {
  // Once a collision step finds nothing to do, neither will the rest of this time step.
  if control.stepsTaken > 0u && atomicLoad(&schedule.due[0]) == 0u {
    return;
  }
  findIslands();
  var moving = false;
  for (var island = 0u; island < world.partCount; island++) {
    if newPlan.members[island].island == island && paceIsland(island) {
      moving = true;
    }
  }
  for (var c = 0u; c < world.colliderCount; c++) {
    proposeForCollider(c);
  }
  for (var n = 0u; n < EXAMINATIONS; n++) {
    atomicStore(&schedule.due[n], u32(moving && n == 0u));
  }
  atomicStore(&schedule.strained, 0u);
  control.stepsTaken += u32(moving);
}

@compute @workgroup_size(WORKGROUP)
fn propose(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if !isVertex(i) || !isDue(0u) {
    return;
  }
  let island = plan.members[vertices[i].part].island;
  let drift = plan.members[island].drift;
  let own = capped(control.paces[island] * moves[i].remaining - drift, maxDisplacementOf(i));
  moves[i].start = positions[i];
  moves[i].island = island;
  moves[i].inverseMass = inverseMassOf(i);
  moves[i].piece = vertices[i].piece;
  moves[i].proposal = anchorOf(i) + own;
  candidates[i].radius = radiusFor(i, length(own));
  candidates[i].point = confine(i, moves[i].proposal);
  moves[i].remaining -= drift + own;
  moves[i].share = 1.0;
  moves[i].stirred = 0u;
  let others = othersInFan(i, 0u);
  moves[i].normal = packAxis(cross(positions[others.x] - positions[i], positions[others.y] - positions[i]));
  for (var k = 0u; k < 3u; k++) {
    atomicStore(&moves[i].shift[k], 0);
  }
  atomicStore(&moves[i].cut, 0u);
  atomicStore(&moves[i].failed, 0u);
  atomicStore(&moves[i].crowded, 0u);
}
