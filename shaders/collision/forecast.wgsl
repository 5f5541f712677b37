// Lists the next time step's contacts, from the pairs of the last collision step.

import package::gpu::dispatch::{WORKGROUP, threadCount, turn};
import package::gpu::numeric::{TINY, direction, lengthSquared};
import package::mesh::cloth::{motions, positions, world};
import package::mesh::contacts::{CONTACTS_PER_VERTEX, Contact, NO_CONTACT, contacts, otherEnd, touches};
import package::collision::state::{PAIR_IS_EDGE, control, moves, pairIs, pairs, storedPairs};

/** A contact's reach over the pair's repulsion distance. The soft phase acts only beyond that. */
const REACH_OVER_REPULSION = 1.125;
/** Pairs that will come within this many reaches are listed too, as forces may close the gap. */
const NEARLY = 1.1;

/** A contact takes a slot at both ends or at neither, so the list holds half of all slots at most. */
fn addContact(a: u32, b: u32, normal: vec3f, reach: f32) {
  let slots = vec2u(atomicAdd(&touches[a].asked, 1u), atomicAdd(&touches[b].asked, 1u));
  var c = NO_CONTACT;
  if all(slots < vec2u(CONTACTS_PER_VERTEX)) {
    c = atomicAdd(&control.contactCount, 1u);
    contacts[c] = Contact(normal, reach, a, b, vec2f(), vec3f());
  }
  if slots.x < CONTACTS_PER_VERTEX {
    touches[a].contacts[slots.x] = c;
  }
  if slots.y < CONTACTS_PER_VERTEX {
    touches[b].contacts[slots.y] = c;
  }
}

/** Pairs that touch already take their slots in turn 0, and those that may soon in turn 1. */
@compute @workgroup_size(WORKGROUP)
fn listContacts(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var n = id.x; n < storedPairs(); n += threadCount(groups)) {
    let a = pairs[n].a;
    let b = pairs[n].b;
    let reach = REACH_OVER_REPULSION * pairs[n].distance;
    let apart = positions[a] - positions[b];
    let clear = lengthSquared(apart) - reach * reach;
    if pairIs(n, PAIR_IS_EDGE) || reach == 0.0 || u32(clear > 0.0) != turn {
      continue;
    }
    if turn == 0u {
      atomicAdd(&control.counters.contacts, 1u);
    }
    // The normal is taken where the pair, coasting, first comes within reach or else is nearest.
    let closing = world.timestep * (motions[a].velocity - motions[b].velocity);
    let speed = max(lengthSquared(closing), TINY);
    let along = -dot(apart, closing);
    let time = saturate((along - sqrt(max(along * along - speed * clear, 0.0))) / speed);
    let then = apart + time * closing;
    if length(then) < NEARLY * reach {
      addContact(a, b, direction(then), reach);
    }
  }
}

/** Drops the slots that were refused, and sorts the rest so that every run adds in one order. */
@compute @workgroup_size(WORKGROUP)
fn sortContacts(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if i >= world.vertexCount {
    return;
  }
  let asked = min(atomicExchange(&touches[i].asked, 0u), CONTACTS_PER_VERTEX);
  var count = 0u;
  for (var n = 0u; n < asked; n++) {
    let c = touches[i].contacts[n];
    if c == NO_CONTACT {
      continue;
    }
    var slot = count;
    for (; slot > 0u && otherEnd(touches[i].contacts[slot - 1u], i) > otherEnd(c, i); slot--) {
      touches[i].contacts[slot] = touches[i].contacts[slot - 1u];
    }
    touches[i].contacts[slot] = c;
    count++;
  }
  touches[i].count = count;
  touches[i].island = moves[i].island;
}
