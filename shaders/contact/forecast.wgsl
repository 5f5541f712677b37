// Lists the next time step's contacts, from the pairs and guards of the last collision step.

import package::geometry::nearest::meetingOf;
import package::geometry::numeric::{TINY, direction, hash, lengthSquared};
import package::gpu::dispatch::{WORKGROUP, argument, threadCount};
import package::state::cloth::{fanOf, isVertex, maxDisplacementOf, motions, positions, vertices, world};
import package::state::contacts::{CONTACTS_PER_VERTEX, Contact, NO_CONTACT, THIN_CONTACTS_PER_VERTEX, THIN_STRENGTH};
import package::state::contacts::{contacts, cornerIn, countCorners, nextContact, touches};
import package::state::proposal::{guardPlanes, plan};
import package::safety::storage::{cornersOf, splitOf};
import package::contact::state::{control, endsOfPair, isEdgePair, listedGuards, repulsions, storedGuards, storedPairs};
import package::contact::tuning::{NEARLY, NEARLY_THIN, REACH_OVER_REPULSION};

fn keyOf(c: vec4u) -> u32 {
  return hash(c.x + hash(c.y + hash(c.z + hash(c.w)))) | 1u;
}

/** A contact takes a slot under `most` at all its corners, or at none. */
fn addContact(contact: Contact, most: u32) {
  var slots = vec4u();
  for (var k = 0u; k < countCorners(contact.corners); k++) {
    slots[k] = atomicAdd(&touches[contact.corners[k]].asked, 1u);
  }
  if any(slots >= vec4u(most)) {
    return;
  }
  let c = atomicAdd(&control.contactCount, 1u) + 1u;
  if c >= arrayLength(&contacts) {
    return; // It is left to the soft phase until the list has grown.
  }
  contacts[c] = contact;
  contacts[c].key = keyOf(contact.corners);
  for (var k = 0u; k < countCorners(contact.corners); k++) {
    contacts[c].next[k] = atomicExchange(&touches[contact.corners[k]].latest, c);
  }
}

fn noteImpact(depth: f32) {
  if depth > bitcast<f32>(atomicLoad(&control.counters.impact)) {
    atomicMax(&control.counters.impact, bitcast<u32>(depth));
  }
}

/** Pairs that touch already take their slots in pass 0, and those that may soon in pass 1. */
@compute @workgroup_size(WORKGROUP)
fn listContacts(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var n = id.x; n < storedPairs(); n += threadCount(groups)) {
    let a = endsOfPair(n).x;
    let b = endsOfPair(n).y;
    let reach = REACH_OVER_REPULSION * repulsions[n].distance;
    let apart = positions[a] - positions[b];
    let clear = lengthSquared(apart) - reach * reach;
    if isEdgePair(n) || reach == 0.0 || u32(clear > 0.0) != argument || !isVertex(a) || !isVertex(b) {
      continue;
    }
    if argument == 0u {
      atomicAdd(&control.counters.contacts, 1u);
    }
    // The normal is taken where the pair, coasting, first comes within reach or else is nearest.
    let closing = world.timestep * (motions[a].velocity - motions[b].velocity);
    let speed = max(lengthSquared(closing), TINY);
    let along = -dot(apart, closing);
    let time = saturate((along - sqrt(max(along * along - speed * clear, 0.0))) / speed);
    let then = apart + time * closing;
    if length(then) < NEARLY * reach {
      let contact = Contact(vec4u(a, b, b, b), vec4f(1, -1, 0, 0), direction(then), reach, vec3f(), 0u, vec2f(), 0.0, 1.0, array<u32, 4>());
      addContact(contact, CONTACTS_PER_VERTEX);
      noteImpact((reach - dot(direction(then), apart + closing)) / maxDisplacementOf(a));
    }
  }
}

/** Tells each vertex's two sides apart. */
@compute @workgroup_size(WORKGROUP)
fn findSides(@builtin(global_invocation_id) id: vec3u) {
  if isVertex(id.x) {
    let c = fanOf(id.x, 0u);
    touches[id.x].facing = cross(positions[c.y] - positions[c.x], positions[c.z] - positions[c.x]);
  }
}

/**
 * A vertex rests on the nearest triangle on either side, and an edge on each edge that it crosses.
 * Triangles make their offers in pass 0, the nearest take their slots in pass 1, and edges in pass 2.
 */
@compute @workgroup_size(WORKGROUP)
fn listThinContacts(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var n = id.x; n < storedGuards(); n += threadCount(groups)) {
    let c = cornersOf(listedGuards[n]);
    let reach = guardPlanes[n].reach;
    let onFace = splitOf(listedGuards[n]) == 1u;
    if reach == 0.0 || onFace == (argument == 2u) || !(isVertex(c.x) && isVertex(c.y) && isVertex(c.z) && isVertex(c.w)) {
      continue;
    }
    let p = mat4x3f(vec3f(), positions[c.y] - positions[c.x], positions[c.z] - positions[c.x], positions[c.w] - positions[c.x]);
    let coasted = p + world.timestep * mat4x3f(motions[c.x].velocity, motions[c.y].velocity, motions[c.z].velocity, motions[c.w].velocity);
    let nearest = meetingOf(p, coasted, onFace);
    let normal = nearest.normal;
    let gap = dot(normal, coasted * nearest.weights);
    if nearest.share == 0.0 || gap > NEARLY_THIN * reach {
      continue;
    }
    if onFace {
      let side = u32(dot(normal, touches[c.x].facing) > 0.0);
      let offer = (~bitcast<u32>(nearest.distance) & 0xfffff000u) | (keyOf(c) & 0xfffu);
      if argument == 0u {
        atomicMax(&touches[c.x].offers[side], offer);
        continue;
      }
      let won = atomicLoad(&touches[c.x].offers[side]) == offer && atomicExchange(&touches[c.x].offers[side], 0u) == offer;
      if !won {
        continue;
      }
    }
    if gap < reach {
      atomicAdd(&control.counters.contacts, 1u);
    }
    let contact = Contact(c, nearest.weights, normal, reach, vec3f(), 0u, vec2f(), 0.0, THIN_STRENGTH * nearest.share, array<u32, 4>());
    addContact(contact, THIN_CONTACTS_PER_VERTEX);
  }
}

/** Sorts each vertex's list, so that every run adds in one order. */
@compute @workgroup_size(WORKGROUP)
fn sortContacts(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if i >= world.vertexCount {
    return;
  }
  if i == 0u {
    atomicMax(&control.counters.mostContacts, atomicLoad(&control.contactCount));
  }
  atomicStore(&touches[i].asked, 0u);
  var first = NO_CONTACT;
  var count = 0u;
  for (var c = atomicExchange(&touches[i].latest, NO_CONTACT); c != NO_CONTACT; count++) {
    var before = NO_CONTACT;
    var after = first;
    while after != NO_CONTACT && contacts[after].key < contacts[c].key {
      before = after;
      after = nextContact(after, i);
    }
    if before == NO_CONTACT {
      first = c;
    } else {
      contacts[before].next[cornerIn(before, i)] = c;
    }
    let unsorted = nextContact(c, i);
    contacts[c].next[cornerIn(c, i)] = after;
    c = unsorted;
  }
  touches[i].first = first;
  touches[i].count = count;
  let part = vertices[i].part;
  touches[i].island = plan.members[part].island;
  for (var side = 0u; side < 2u; side++) {
    atomicStore(&touches[i].offers[side], 0u);
  }
}
