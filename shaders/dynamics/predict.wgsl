// Starts a time step: the first iterate, and the forces that last from the step before.

import package::geometry::numeric::capped;
import package::gpu::dispatch::{WORKGROUP, argument};
import package::state::cloth::{floorFor, isPinned, isVertex, maxDisplacementOf, motions, vertices, world};
import package::state::contacts::{NO_CONTACT, touches};
import package::state::pins::pinGoal;
import package::state::tuning::MOST_AUTO_STEPS;
import package::dynamics::state::{History, fall, histories};
import package::dynamics::surroundings::{coasting, nextFloorPreload};

/** A pin stays above the floor. One that was stopped presses on gently. Asking for all its move would drag the cloth ahead of it. */
fn pinDisplacement(i: u32) -> vec3f {
  let step = maxDisplacementOf(i);
  let gentle = max(2.0 * world.timestep * length(motions[i].velocity), 0.5 * step);
  let most = select(MOST_AUTO_STEPS * step, gentle, motions[i].stopped != 0u);
  let goal = pinGoal(i);
  let here = motions[i].position;
  return capped(vec3f(goal.x, max(goal.y, floorFor(here.y)), goal.z) - here, most);
}

/** Newton starts from where the cloth would coast to. */
@compute @workgroup_size(WORKGROUP)
fn predict(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if !isVertex(i) {
    if i < world.vertexCount {
      histories[i] = History(); // For the next vertex in this slot.
    }
    return;
  }
  if isPinned(i) {
    motions[i].displacement = pinDisplacement(i);
    motions[i].shortfall = length((pinGoal(i) - motions[i].position) - motions[i].displacement);
  } else {
    motions[i].displacement = coasting(i);
  }
  if histories[i].isKnown == 0u && vertices[i].depth > 0u {
    let parents = vertices[i].parents;
    histories[i].gained = 0.5 * (histories[parents.x].gained + histories[parents.y].gained);
  }
  if motions[i].position.y - world.floorHeight > 0.1 * vertices[i].spacing {
    histories[i].floorForce = 0.0; // The floor has been lowered or taken away.
  }
  histories[i].floorPreload = nextFloorPreload(i);
}

/** Forgets all forces. `argument` is 1 if the cloth is new, and so expected to fall. */
@compute @workgroup_size(WORKGROUP)
fn restart(@builtin(global_invocation_id) id: vec3u) {
  if id.x < world.vertexCount {
    histories[id.x] = History(f32(argument) * fall(), 0.0, vec3f(), 0.0, 0.0, NO_CONTACT, 1u);
  }
  // No islands have been found yet, and no contacts join the parts.
  if id.x < world.vertexCount && argument == 1u {
    touches[id.x].island = vertices[id.x].part;
  }
}
