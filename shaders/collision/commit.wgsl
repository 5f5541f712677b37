// Ends a collision step: local shortening, then the one write to the safe state.

import package::gpu::dispatch::{WORKGROUP, turn};
import package::mesh::cloth::{isPinned, isVertex, positions, world};
import package::mesh::pose::movePartly;
import package::colliders::state::{endPose, placements};
import package::collision::state::{control, fences, fromCut, guards, isDue, moves, pairs};
import package::collision::state::{tallies, toCut};

/** Shortening goes to the safe fraction before certificates up to this one, and then to nothing. */
const LAST_GENTLE_CERTIFICATE = 3u;

fn keptAfter(cut: u32) -> f32 {
  return select(0.0, fromCut(cut), turn <= LAST_GENTLE_CERTIFICATE || cut == 0u);
}

/** Shortens the moves of the vertices and colliders that still fail, before certificate `turn`. */
@compute @workgroup_size(WORKGROUP)
fn shorten(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if !isDue(turn) {
    return;
  }
  if i < world.colliderCount {
    placements[i].kept *= keptAfter(atomicLoad(&control.colliderCuts[i]));
  }
  if !isVertex(i) {
    return;
  }
  let cut = atomicLoad(&tallies[i].cut);
  if cut != 0u {
    moves[i].candidate = moves[i].anchor + keptAfter(cut) * (moves[i].examined - moves[i].anchor);
  }
}

fn commitCollider(c: u32, overflowed: bool) {
  let cut = atomicLoad(&control.islands[control.islandOf[world.partCount + c]].cut);
  placements[c].pose = movePartly(placements[c].pose, endPose(c), select(fromCut(cut), 0.0, overflowed));
  placements[c].stopped |= u32(!overflowed && (cut != 0u || placements[c].kept < 1.0));
}

/**
 * Moves the safe state by the fraction of the examined move that the last certificate proved.
 * Anything less than all of it is the last resort, which slows one island and no other.
 */
@compute @workgroup_size(WORKGROUP)
fn commit(@builtin(global_invocation_id) id: vec3u) {
  if !isDue(0u) {
    return;
  }
  let pairCount = atomicLoad(&control.pairCount);
  let guardCount = atomicLoad(&control.guardCount);
  let fenceCount = atomicLoad(&control.fenceCount);
  let overflowed = pairCount > arrayLength(&pairs) || guardCount > arrayLength(&guards) ||
    fenceCount > arrayLength(&fences);
  let i = id.x;
  if i == 0u {
    control.overflowed = u32(overflowed);
    atomicAdd(&control.counters.collisionSteps, 1u);
    atomicAdd(&control.counters.overflows, u32(overflowed));
    atomicMax(&control.counters.strained, u32(isDue(1u)));
    atomicMax(&control.counters.mostPairs, pairCount);
    atomicMax(&control.counters.mostGuards, guardCount);
    atomicMax(&control.counters.mostFences, fenceCount);
  }
  if i < world.colliderCount {
    commitCollider(i, overflowed);
  }
  if !isVertex(i) {
    return;
  }

  // With constraints missing, nothing is proved and the phases' corrections mean nothing.
  let cut = select(atomicLoad(&control.islands[moves[i].island].cut), toCut(0.0), overflowed);
  let end = select(moves[i].examined, moves[i].proposal, overflowed);
  var reached = end;
  if cut != 0u {
    atomicMax(&control.counters.deepestCut, cut);
    reached = select(positions[i] + fromCut(cut) * (end - positions[i]), positions[i], fromCut(cut) == 0.0);
  }
  positions[i] = reached;
  if isPinned(i) {
    // Contact does not change a pin's mind, so it tries again in the next collision step.
    moves[i].remaining += moves[i].proposal - reached;
    moves[i].stopped |= u32(!overflowed && any(reached != moves[i].proposal));
  } else {
    moves[i].remaining += end - reached;
    moves[i].correction += end - moves[i].proposal;
  }
}
