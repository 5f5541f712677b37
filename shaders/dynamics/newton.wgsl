// The per-vertex bookkeeping around the linear solves.

import package::gpu::dispatch::{WORKGROUP, turn};
import package::gpu::numeric::{TINY, capped, isFinite};
import package::mesh::cloth::{MOST_AUTO_STEPS, isPinned, isVertex, motions, vertices, world};
import package::mesh::contacts::{NO_CONTACT, contacts, nextContact, touches};
import package::mesh::pins::pinGoal;
import package::dynamics::contact::evaluateContact;
import package::dynamics::state::{Row, rows};
import package::dynamics::surroundings::{floorFriction, floorPush, nextFloorPreload};

/** Slow cloth is guessed to lose this share of its speed in a step, but this many m/s² at most. */
const SETTLING = 0.3;
const MOST_SETTLING = 0.5;
/** The share of the latest step in a remembered load. */
const LOAD_RATE = 0.5;

/** A contact's friction at the end of the last time step, under the number that it had then. */
struct Grip {
  force: vec3f,
  key: u32,
  /** The next of the same first corner. */
  next: u32,
}

@group(0) @binding(61) var<storage, read_write> grips: array<Grip>;

/** What gravity adds to one step's displacement. */
fn fall() -> vec3f {
  return world.timestep * world.timestep * world.gravity;
}

/**
 * A converged solve forgets its guess, but the broadest motions converge last and keep some of it.
 * So cloth that was falling is guessed to fall on, which makes free fall exact, and the rest to
 * settle. Guessing the whole of the last acceleration would feed every vibration.
 */
fn guessFor(i: u32) -> vec3f {
  let falling = smoothstep(0.2, 0.6, rows[i].falling);
  let slowing = capped(SETTLING * motions[i].displacement, MOST_SETTLING * world.timestep * world.timestep);
  return mix(-slowing, min(rows[i].falling, 1.0) * fall(), falling);
}

/** Contacts are listed anew for each time step. Static friction, and their load, have to outlast that. */
fn recallContacts(i: u32) {
  for (var c = touches[i].first; c != NO_CONTACT; c = nextContact(c, i)) {
    let corners = contacts[c].corners;
    if corners.x != i {
      continue;
    }
    let loads = vec4f(rows[corners.x].load, rows[corners.y].load, rows[corners.z].load, rows[corners.w].load);
    contacts[c].load = 0.5 * dot(abs(contacts[c].weights), loads);
    for (var g = rows[i].firstGrip; g != NO_CONTACT; g = grips[g].next) {
      if grips[g].key == contacts[c].key {
        contacts[c].grip = grips[g].force;
      }
    }
  }
}

/** A pin that was stopped presses on gently. Asking for all its move would drag the cloth ahead of it. */
fn pinDisplacement(i: u32) -> vec3f {
  let stride = vertices[i].stride;
  let gentle = max(2.0 * world.timestep * length(motions[i].velocity), 0.5 * stride);
  let most = select(MOST_AUTO_STEPS * stride, gentle, motions[i].stopped != 0u);
  return capped(pinGoal(i) - motions[i].position, most);
}

/** Newton starts from where the cloth would coast to. */
@compute @workgroup_size(WORKGROUP)
fn predict(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if !isVertex(i) {
    if i < world.vertexCount {
      rows[i] = Row(); // For the next vertex in this slot.
    }
    return;
  }
  if isPinned(i) {
    motions[i].displacement = pinDisplacement(i);
    rows[i].guess = vec3f();
  } else {
    motions[i].displacement = world.timestep * motions[i].velocity;
    rows[i].guess = guessFor(i);
  }
  if motions[i].position.y - world.floorHeight > 0.1 * vertices[i].spacing {
    rows[i].floorForce = 0.0; // The floor has been lowered or taken away.
  }
  rows[i].floorPreload = nextFloorPreload(i);
  recallContacts(i);
}

/** Forgets the floor. `turn` is 1 if the first solve is to start from free fall. */
@compute @workgroup_size(WORKGROUP)
fn restart(@builtin(global_invocation_id) id: vec3u) {
  if id.x < world.vertexCount {
    rows[id.x] = Row();
    rows[id.x].falling = f32(turn);
  }
}

/**
 * Keeps the pushes that the solve found, which balance the cloth's weight. The springs' own forces at
 * the next iterate do not, until Newton has converged. It runs before the iterate moves.
 */
@compute @workgroup_size(WORKGROUP)
fn pressContacts(@builtin(global_invocation_id) id: vec3u) {
  if !isVertex(id.x) {
    return;
  }
  for (var c = touches[id.x].first; c != NO_CONTACT; c = nextContact(c, id.x)) {
    if contacts[c].corners.x != id.x {
      continue;
    }
    var further = vec3f();
    for (var k = 0u; k < contacts[c].cornerCount; k++) {
      let corner = contacts[c].corners[k];
      further += contacts[c].weights[k] * rows[corner].solution;
    }
    let load = evaluateContact(c);
    contacts[c].push = max(dot(contacts[c].normal, load.push - load.stiffness.x * further), 0.0);
  }
}

@compute @workgroup_size(WORKGROUP)
fn update(@builtin(global_invocation_id) id: vec3u) {
  if isVertex(id.x) {
    motions[id.x].displacement += rows[id.x].solution;
    rows[id.x].floorForce = floorPush(id.x);
  }
}

/** Keeps what the next time step starts from. */
@compute @workgroup_size(WORKGROUP)
fn remember(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if !isVertex(i) {
    return;
  }
  if !isFinite(motions[i].displacement) {
    // Collision rejects such a target. It must not reach the next step from here either.
    rows[i] = Row();
    return;
  }
  let gained = motions[i].displacement - world.timestep * motions[i].velocity;
  rows[i].falling = dot(gained, fall()) / max(dot(fall(), fall()), TINY);
  rows[i].grip = floorFriction(i);
  var load = 0.0;
  var firstGrip = NO_CONTACT;
  for (var c = touches[i].first; c != NO_CONTACT; c = nextContact(c, i)) {
    load = max(load, contacts[c].push);
    if contacts[c].corners.x == i {
      let friction = evaluateContact(c).friction;
      grips[c] = Grip(friction, contacts[c].key, firstGrip);
      firstGrip = select(firstGrip, c, isFinite(friction) && any(friction != vec3f()));
    }
  }
  rows[i].load = mix(rows[i].load, select(0.0, load, isFinite(vec3f(load))), LOAD_RATE);
  rows[i].firstGrip = firstGrip;
}
