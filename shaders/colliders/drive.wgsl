// How far a collider tries to go in a time step. One that cloth has stopped presses on gently, and
// speeds up again as the way clears. Asking for all of its move would shoot the cloth out sideways.

import package::gpu::dispatch::WORKGROUP;
import package::gpu::numeric::TINY;
import package::mesh::cloth::world;
import package::mesh::pose::movePartly;
import package::colliders::state::{colliderRoundoff, colliders, placements, travelBetween};
import package::collision::state::control;

/** A stopped collider tries this many gap floors in a time step. */
const GENTLE_PUSH = 5.0;
/** After that, this many times what it last achieved. */
const SPEED_UP = 3.0;

@compute @workgroup_size(WORKGROUP)
fn intend(@builtin(global_invocation_id) id: vec3u) {
  let c = id.x;
  if c >= world.colliderCount {
    return;
  }
  let p = placements[c];
  let travel = travelBetween(c, p.pose, colliders[c].goal);
  let planned = select(travel, min(travel, p.allowance), p.allowance > 0.0);
  placements[c].intended = movePartly(p.pose, colliders[c].goal, select(planned / max(travel, TINY), 1.0, planned == travel));
  placements[c].planned = planned;
  placements[c].stopped = 0u;
}

@compute @workgroup_size(WORKGROUP)
fn review(@builtin(global_invocation_id) id: vec3u) {
  let c = id.x;
  if c >= world.colliderCount {
    return;
  }
  let p = placements[c];
  let lag = travelBetween(c, p.pose, colliders[c].goal);
  let achieved = p.planned - travelBetween(c, p.pose, p.intended);
  let gentle = GENTLE_PUSH * max(world.gapFloor, colliderRoundoff(c));
  let behind = lag > gentle;
  placements[c].allowance = select(0.0, max(SPEED_UP * achieved, gentle), behind);
  if behind {
    atomicMax(&control.counters.lag, bitcast<u32>(lag));
    atomicMax(&control.counters.stoppedColliders, p.stopped);
  }
}
