// Takes a Newton iteration's step, and keeps the forces that it found for the next.

import package::gpu::dispatch::WORKGROUP;
import package::state::cloth::{isVertex, motions, world};
import package::state::contacts::{NO_CONTACT, contacts, nextContact, touches};
import package::safety::margins::isFinite;
import package::dynamics::state::{History, histories, isLastIteration, vectors};
import package::dynamics::surroundings::{coasting, floorFriction, floorPush};
import package::dynamics::tuning::LOAD_RATE;

fn largestPush(i: u32) -> f32 {
  var push = 0.0;
  for (var c = touches[i].first; c != NO_CONTACT; c = nextContact(c, i)) {
    push = max(push, contacts[c].push);
  }
  return select(0.0, push, isFinite(vec3f(push)));
}

@compute @workgroup_size(WORKGROUP)
fn update(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if !isVertex(i) {
    return;
  }
  motions[i].displacement += vectors[i].solution;
  if !isFinite(motions[i].displacement) {
    // Collision rejects such a target. It must not reach the next step from here either.
    histories[i] = History();
    return;
  }
  histories[i].floorForce = floorPush(i);
  if !isLastIteration() {
    return;
  }
  histories[i].gained = motions[i].displacement - coasting(i);
  histories[i].frictionForce = floorFriction(i);
  histories[i].isKnown = 1u;
  var load = 0.0;
  if touches[i].first != NO_CONTACT {
    load = largestPush(i);
  }
  histories[i].load = mix(histories[i].load, load, LOAD_RATE);
}
