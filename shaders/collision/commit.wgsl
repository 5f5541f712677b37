// Ends a collision step: local shortening, then the one write to the safe state.

import package::gpu::dispatch::{WORKGROUP, turn};
import package::mesh::cloth::{positions, world};
import package::collision::state::{control, fromCut, guards, isDue, moves, pairs};
import package::collision::state::{tallies, toCut};

/** Shortening goes to the safe fraction before certificates up to this one, and then to nothing. */
const LAST_GENTLE_CERTIFICATE = 3u;

/** Shortens the moves of the vertices that still fail, before certificate `turn`. */
@compute @workgroup_size(WORKGROUP)
fn shorten(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if i >= world.vertexCount || !isDue(turn) {
    return;
  }
  let cut = atomicLoad(&tallies[i].cut);
  if cut != 0u {
    let kept = select(0.0, fromCut(cut), turn <= LAST_GENTLE_CERTIFICATE);
    moves[i].candidate = moves[i].anchor + kept * (moves[i].examined - moves[i].anchor);
  }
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
  let overflowed = pairCount > arrayLength(&pairs) || guardCount > arrayLength(&guards);
  let i = id.x;
  if i == 0u {
    atomicAdd(&control.counters.collisionSteps, 1u);
    atomicAdd(&control.counters.overflows, u32(overflowed));
    atomicMax(&control.counters.mostPairs, pairCount);
    atomicMax(&control.counters.mostGuards, guardCount);
  }
  if i >= world.vertexCount {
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
  moves[i].remaining += end - reached;
  moves[i].correction += end - moves[i].proposal;
}
