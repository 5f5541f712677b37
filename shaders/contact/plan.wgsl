// Starts a collision step: finds the islands, their common motion and their pace, and proposes a
// short move for every vertex and collider.

import package::geometry::numeric::{TINY, capped, packAxis, toOrdered};
import package::geometry::pose::{Pose, chordBetween, movePartly, turnPartly};
import package::gpu::dispatch::{WORKGROUP, argument};
import package::gpu::workgroup::{maximumFor, raiseInGroup};
import package::state::cloth::{inverseMassOf, isVertex, maxDisplacementOf, neighbourOf, othersInFan, positionOf, vertices};
import package::state::cloth::world;
import package::state::colliders::{colliders, poses};
import package::state::proposal::{ColliderMove, EXAMINATIONS, candidates, isDue, newPlan, plan, schedule};
import package::state::thickness::searchedGap;
import package::contact::account::accountForStep;
import package::contact::drive::drives;
import package::contact::islands::{commonMotion, extents, findIslands, found, isMoving};
import package::contact::state::{LONG_STEPS, control, moves};
import package::contact::trust::{confine, longRadius, radiusFor};
import package::contact::tuning::{ARRIVED, LOOKAHEAD};

/**
 * The last collision step of a time step is searched on to the end of the next, so that the solver knows of the contacts that
 * a long step would run into. `argument` is how many collision steps are left in this time step, this one included.
 */
fn lookahead() -> f32 {
  return select(1.0, f32(control.stepsTaken) + 2.0, argument == 1u && control.areLong == LONG_STEPS);
}

/** Between two collision steps of a time step. */
@compute @workgroup_size(WORKGROUP)
fn account(@builtin(global_invocation_id) id: vec3u) {
  accountForStep(id.x);
}

fn extentOf(i: u32) -> mat4x4f {
  let here = positionOf(i);
  let remaining = moves[i].remaining;
  // However far away its target is, a short step goes no further than the part's common motion and a radius.
  let share = f32(control.areLong != 0u);
  var longest = 0.0;
  for (var n = 0u; n < vertices[i].edgeCount; n++) {
    let k = neighbourOf(i, n);
    let edge = positionOf(k) - here;
    longest = max(longest, max(length(edge), length(edge + share * (moves[k].remaining - remaining))));
  }
  let far = here + share * lookahead() * remaining;
  return mat4x4f(
    vec4f(max(here, far), length(vec2f(longest, 2.0 * searchedGap(i)))),
    vec4f(-min(here, far), radiusFor(i, maxDisplacementOf(i))),
    vec4f(remaining, length(remaining)),
    vec4f(-remaining, 1.0 / maxDisplacementOf(i)),
  );
}

/** Most vertices of a workgroup are on the part of its first, and raise that one's extent together. */
@compute @workgroup_size(WORKGROUP)
fn survey(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let i = id.x;
  let first = vertices[i - thread].part;
  let isFinished = control.stepsTaken > 0u && !isDue(0u);
  if isVertex(i) && !isFinished {
    let extent = extentOf(i);
    for (var k = 0u; k < 16u; k++) {
      if vertices[i].part == first {
        raiseInGroup(k, toOrdered(extent[k / 4u][k % 4u]));
      } else {
        atomicMax(&extents[vertices[i].part][k], toOrdered(extent[k / 4u][k % 4u]));
      }
    }
  }
  let most = maximumFor(thread);
  if most > 0u {
    atomicMax(&extents[first][thread], most);
  }
}

/** Returns whether the island moves. */
fn paceIsland(island: u32) -> bool {
  let e = found[island];
  let perMetre = e.negatedBackward.w;
  let together = commonMotion(e);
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
  let pose = poses[c];
  var anchor = pose;
  var goal = movePartly(pose, intended, f32(isMoving(c)));
  if island < world.partCount && control.areLong != 0u {
    goal = movePartly(pose, intended, control.paces[island]);
    anchor = goal;
  } else if island < world.partCount {
    let drift = newPlan.members[island].drift;
    let most = 1.0 / found[island].negatedBackward.w;
    let swing = colliders[c].size * chordBetween(pose.rotation, intended.rotation);
    let shift = capped(control.paces[island] * (intended.position - pose.position) - drift, most);
    let share = min(control.paces[island], most / max(swing, TINY));
    anchor.position += drift;
    goal = Pose(turnPartly(pose.rotation, intended.rotation, share), anchor.position + shift);
  }
  newPlan.colliders[c] = ColliderMove(anchor, goal, 1.0);
  for (var n = 0u; n < EXAMINATIONS; n++) {
    atomicStore(&schedule.colliderCuts[c][n], 0u);
  }
}

@compute @workgroup_size(1)
fn planIslands() {
  // Once a collision step finds nothing to do, neither will the rest of this time step.
  if control.stepsTaken > 0u && atomicLoad(&schedule.due[0]) == 0u {
    return;
  }
  findIslands();
  newPlan.lookahead = lookahead();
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
  let whole = control.paces[island] * moves[i].remaining - drift;
  let isLong = control.areLong != 0u;
  let own = select(capped(whole, maxDisplacementOf(i)), whole, isLong);
  moves[i].start = positionOf(i);
  moves[i].inverseMass = inverseMassOf(i);
  moves[i].fabric = vertices[i].fabric;
  moves[i].proposal = positionOf(i) + drift + own;
  candidates[i].anchor = select(positionOf(i) + drift, moves[i].proposal, isLong);
  candidates[i].radius = select(radiusFor(i, length(own)), longRadius(i), isLong);
  candidates[i].point = confine(i, moves[i].proposal);
  moves[i].remaining -= drift + own;
  moves[i].share = 1.0;
  moves[i].stirred = 0u;
  let others = othersInFan(i, 0u);
  moves[i].normal = packAxis(cross(positionOf(others.x) - positionOf(i), positionOf(others.y) - positionOf(i)));
  if world.partCount > 1u {
    moves[i].restNormal = packAxis(cross(vertices[others.x].rest - vertices[i].rest, vertices[others.y].rest - vertices[i].rest));
  }
  for (var k = 0u; k < 3u; k++) {
    atomicStore(&moves[i].shift[k], 0);
  }
  atomicStore(&moves[i].cut, 0u);
  atomicStore(&moves[i].failed, 0u);
  atomicStore(&moves[i].nearness, 0u);
}
