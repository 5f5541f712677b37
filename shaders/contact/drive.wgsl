// How far a collider tries to go in a time step. One that cloth has stopped presses on gently, and
// speeds up again as the way clears. Asking for all of its move would shoot the cloth out sideways.

import package::geometry::numeric::TINY;
import package::geometry::pose::{Pose, chordBetween, movePartly};
import package::gpu::dispatch::WORKGROUP;
import package::state::cloth::world;
import package::state::colliders::{COLLIDERS, colliders, poses};
import package::safety::collider_guards::colliderRoundoff;
import package::contact::state::control;
import package::contact::tuning::{GENTLE_PUSH, SPEED_UP};

struct Drive {
  /** Where the collider is to be at the end of this time step. */
  intended: Pose,
  /** 1 if cloth has held it back since this time step began. */
  stopped: u32,
  /** Metres to `intended` when this time step began. */
  planned: f32,
  /** The most that the next time step may plan. Zero for no limit. */
  allowance: f32,
}

@group(0) @binding(24) var<storage, read_write> drives: array<Drive, COLLIDERS>;
/** The same, for kernels that can bind no more storage buffers. */
@group(0) @binding(28) var<uniform> driven: array<Drive, COLLIDERS>;

/** No point of collider `c` is farther than this from where it is in the other pose. */
fn travelBetween(c: u32, a: Pose, b: Pose) -> f32 {
  return distance(a.position, b.position) + colliders[c].size * chordBetween(a.rotation, b.rotation);
}

fn roundoffOfDrive(c: u32) -> f32 {
  return colliderRoundoff(c, drives[c].intended.position);
}

@compute @workgroup_size(WORKGROUP)
fn intend(@builtin(global_invocation_id) id: vec3u) {
  let c = id.x;
  if c >= world.colliderCount {
    return;
  }
  let travel = travelBetween(c, poses[c], colliders[c].goal);
  let planned = select(travel, min(travel, drives[c].allowance), drives[c].allowance > 0.0);
  drives[c].intended = movePartly(poses[c], colliders[c].goal, select(planned / max(travel, TINY), 1.0, planned == travel));
  drives[c].planned = planned;
  drives[c].stopped = 0u;
}

@compute @workgroup_size(WORKGROUP)
fn measureLag(@builtin(global_invocation_id) id: vec3u) {
  let c = id.x;
  if c >= world.colliderCount {
    return;
  }
  let lag = travelBetween(c, poses[c], colliders[c].goal);
  let achieved = drives[c].planned - travelBetween(c, poses[c], drives[c].intended);
  let gentle = GENTLE_PUSH * max(world.gapFloor, roundoffOfDrive(c));
  let behind = lag > gentle;
  drives[c].allowance = select(0.0, max(SPEED_UP * achieved, gentle), behind);
  if behind {
    atomicMax(&control.counters.lag, bitcast<u32>(lag));
    atomicMax(&control.counters.stoppedColliders, drives[c].stopped);
  }
}
