// Cloth resting on cloth: a spring along each contact's normal, and Coulomb friction across it.

import package::geometry::numeric::{IDENTITY, TINY, capped, largest, outer, tangential};
import package::gpu::dispatch::WORKGROUP;
import package::state::cloth::{fabricOf, frictionBetween, inverseMassOf, motions, world};
import package::state::contacts::{NO_CONTACT, THIN_STRENGTH, bitsOf, contacts, countCorners, nextContact, touches};
import package::safety::margins::isFinite;
import package::dynamics::state::{expectedFall, expectedGain, histories, isFirstIteration, isLastIteration, vectors};
import package::dynamics::surroundings::slipGrowth;
import package::dynamics::tuning::{CONTACT_RAMP, CONTACT_STIFFNESS, FIRMEST, STICK_STIFFNESS};

/** The push at a given depth, and its derivative, for a spring of full stiffness 1. */
fn springAt(depth: f32, ramp: f32) -> vec2f {
  let soft = clamp(depth, 0.0, ramp);
  return vec2f(0.5 * soft * soft / ramp + max(depth - ramp, 0.0), soft / ramp);
}

fn contactHessian(normal: vec3f, stiffness: vec2f) -> mat3x3f {
  return stiffness.y * IDENTITY + (stiffness.x - stiffness.y) * outer(normal, normal);
}

/** A contact's forces at the end of the last time step, under the number that it had then. */
struct ContactForce {
  friction: vec3f,
  push: f32,
  key: u32,
  /** The next of the same first corner. */
  next: u32,
}

@group(0) @binding(61) var<storage, read_write> lastForces: array<ContactForce>;

/** Contacts are listed anew for each time step, and their forces have to outlast that. A new one has none. */
fn recall(c: u32) -> ContactForce {
  for (var g = histories[contacts[c].corners.x].firstForce; g != NO_CONTACT; g = lastForces[g].next) {
    if lastForces[g].key == contacts[c].key {
      return lastForces[g];
    }
  }
  return ContactForce();
}

/** Sums over a contact's corners, by their weights. */
struct Meeting {
  /** Where the time step starts, and what the current iterate adds. */
  apart: vec3f,
  moved: vec3f,
  /** What the solve is expected to add, by `expectedFall` and by `expectedGain`. */
  fall: vec3f,
  gain: vec3f,
  /** How far a newton parts the corners in one time step. */
  give: f32,
  /** What the contacts around it have carried lately, in newtons. */
  load: f32,
}

fn meet(corners: vec4u, weights: vec4f) -> Meeting {
  var sum = Meeting();
  for (var k = 0u; k < countCorners(corners); k++) {
    let i = corners[k];
    let weight = weights[k];
    sum.apart += weight * (motions[i].position - motions[corners.x].position);
    sum.moved += weight * motions[i].displacement;
    sum.fall += weight * expectedFall(i);
    sum.gain += weight * expectedGain(i);
    // A corner that has little say, among pinned ones, is not made to answer for them all.
    sum.give += max(weight * weight, 0.1) * inverseMassOf(i) * world.timestep * world.timestep;
    sum.load += 0.5 * abs(weight) * histories[i].load;
  }
  return sum;
}

/** How deep a spring stops corners that would reach the depth `free` without it. `firmness` is its stiffness times their give. */
fn stoppingDepth(free: f32, firmness: f32, ramp: f32) -> f32 {
  return 2.0 * free / (1.0 + sqrt(1.0 + 2.0 * firmness * max(free, 0.0) / ramp));
}

fn measureContact(c: u32) {
  let contact = contacts[c];
  let corners = contact.corners;
  let meeting = meet(corners, contact.weights);
  let last = recall(c);
  let push = select(contact.push, last.push, isFirstIteration());
  let ramp = CONTACT_RAMP * contact.reach;
  let isFree = meeting.give > 0.0;
  let inertia = select(0.0, contact.strength / max(meeting.give, TINY), isFree);
  let firmest = select(0.0, FIRMEST * saturate(contact.strength / THIN_STRENGTH), isFree) * largest(fabricOf(corners.x).stretchStiffness);
  let stiffness = CONTACT_STIFFNESS * inertia + min(meeting.load / ramp, firmest);

  // A spring that is slack at this iterate would let the solve drop the corners through it. So it is
  // linearised where it is expected to stop them, if that is deeper.
  let depth = contact.reach - dot(contact.normal, meeting.apart);
  let now = depth - dot(contact.normal, meeting.moved);
  let free = now + meeting.give * push - dot(contact.normal, meeting.fall);
  let expected = max(now, stoppingDepth(free, stiffness * meeting.give, ramp));
  let spring = stiffness * springAt(expected, ramp);

  // Friction takes the push as given, which keeps the system symmetric. Until a solve has found it, it is the lesser of
  // those at the two ends of the step. That counts as far as sliding has ended other contacts, which still count theirs.
  let slip = tangential(meeting.moved, contact.normal);
  let pressed = min(stiffness * springAt(min(depth, now), ramp).x, meeting.load) * saturate(0.5 * length(slip) / contact.reach);
  let limit = frictionBetween(corners.x, corners.w) * select(push, pressed, isFirstIteration() && push == 0.0);
  let stick = STICK_STIFFNESS * inertia;
  let holding = tangential(last.friction, contact.normal) - stick * slip;
  let held = min(1.0, limit / max(length(holding - stick * slipGrowth(slip, meeting.gain)), TINY));
  contacts[c].force = (spring.x + spring.y * (now - expected)) * contact.normal + held * holding;
  contacts[c].stiffness = vec2f(spring.y, stick * held);
}

/** Each contact is the work of its first corner. */
@compute @workgroup_size(WORKGROUP)
fn measureContacts(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if i >= world.vertexCount || touches[i].first == NO_CONTACT {
    return;
  }
  for (var c = touches[i].first; c != NO_CONTACT; c = nextContact(c, i)) {
    if contacts[c].corners.x == i {
      measureContact(c);
    }
  }
}

/** Keeps the forces that the solve found, which balance the cloth's weight. The springs' own at the next iterate do not. */
fn pressContact(c: u32) -> ContactForce {
  let corners = contacts[c].corners;
  let normal = contacts[c].normal;
  var further = vec3f();
  for (var k = 0u; k < countCorners(corners); k++) {
    further += contacts[c].weights[k] * vectors[corners[k]].solution;
  }
  let force = contacts[c].force - contactHessian(normal, contacts[c].stiffness) * further;
  let push = max(dot(normal, force), 0.0);
  contacts[c].push = push;
  let friction = capped(tangential(force, normal), frictionBetween(corners.x, corners.w) * push);
  return ContactForce(friction, push, contacts[c].key, NO_CONTACT);
}

@compute @workgroup_size(WORKGROUP)
fn pressContacts(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if i >= world.vertexCount {
    return;
  }
  var firstForce = NO_CONTACT;
  var loaded = vec2u();
  if touches[i].first != NO_CONTACT {
    for (var c = touches[i].first; c != NO_CONTACT; c = nextContact(c, i)) {
      if contacts[c].corners.x != i {
        continue;
      }
      let kept = pressContact(c);
      if isLastIteration() && kept.push > 0.0 && isFinite(kept.friction + kept.push) {
        lastForces[c] = ContactForce(kept.friction, kept.push, kept.key, firstForce);
        firstForce = c;
        loaded |= bitsOf(kept.key);
      }
    }
  }
  if isLastIteration() {
    histories[i].firstForce = firstForce;
    touches[i].loaded = loaded;
  }
}
