// Takes note of how far the last collision step got.

import package::state::cloth::{isPinned, isVertex, positionOf, world};
import package::state::colliders::poses;
import package::state::proposal::{candidates, isDue, plan, scheduled};
import package::safety::margins::toCut;
import package::safety::storage::listed;
import package::contact::drive::{drives, roundoffOfDrive, travelBetween};
import package::contact::state::{control, moves};

fn countStep() {
  atomicAdd(&control.counters.collisionSteps, 1u);
  atomicMax(&control.counters.strained, scheduled.strained | u32(isDue(1u)));
  atomicMax(&control.counters.deepestCut, select(listed.deepestCut, toCut(0.0), listed.isRejected != 0u));
  atomicMax(&control.counters.rejected, listed.isRejected);
  atomicMax(&control.counters.mostPairs, listed.pairCount);
  atomicMax(&control.counters.mostGuards, listed.guardCount);
  atomicMax(&control.counters.mostColliderGuards, listed.colliderGuardCount);
  if control.stepsTaken == 1u {
    atomicStore(&control.counters.guards, listed.triedGuards);
  }
}

/** Thread `i` accounts for vertex `i` and collider `i`. */
fn accountForStep(i: u32) {
  if control.stepsTaken == 0u || !isDue(0u) {
    return;
  }
  let isProved = listed.isRejected == 0u;
  if i == 0u {
    countStep();
  }
  if i < world.colliderCount {
    let isShort = travelBetween(i, poses[i], plan.colliders[i].goal) > roundoffOfDrive(i) || plan.colliders[i].kept < 1.0;
    drives[i].stopped |= u32(isProved && isShort);
  }
  if !isVertex(i) {
    return;
  }
  // With constraints missing, the phases' corrections mean nothing.
  let end = select(moves[i].proposal, candidates[i].point, isProved);
  let reached = positionOf(i);
  if isPinned(i) {
    // Contact does not change a pin's mind, so it tries again in the next collision step.
    moves[i].remaining += moves[i].proposal - reached;
    moves[i].stopped |= u32(isProved && any(reached != moves[i].proposal));
  } else {
    moves[i].remaining += end - reached;
    moves[i].correction += end - moves[i].proposal;
  }
}
