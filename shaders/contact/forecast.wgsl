// Lists the next time step's contacts, from the pairs and guards of the last collision step.

import package::geometry::nearest::{meetingOf, meetingOnWay};
import package::geometry::numeric::{TINY, direction, hash};
import package::gpu::dispatch::{WORKGROUP, argument, threadCount};
import package::state::cloth::{isVertex, maxDisplacementOf, motions, othersInFan, positionOf, vertices, world};
import package::state::contacts::{CONTACTS_PER_VERTEX, Contact, NO_CONTACT, THIN_STRENGTH};
import package::state::contacts::{contacts, cornerIn, countCorners, nextContact, touches, wasLoaded};
import package::state::proposal::{guardPlanes, plan};
import package::safety::storage::{cornersOf, listed, splitOf};
import package::contact::constraints::{fullRepulsion, hollowBetween};
import package::contact::state::{control, endsOfPair, isEdgePair, listedGuards, moves, repulsions, storedGuards, storedPairs};
import package::contact::tuning::{GAP_OVER_REPULSION, NEARLY, NEARLY_THIN, OPPOSITE, PARALLEL, PRESSED, REACH_OVER_REPULSION};
import package::contact::tuning::{LOTTERY_SHARE, SLIDING};

/** Two edges can have the same corners as a vertex and a triangle. */
fn keyOf(c: vec4u, areEdges: bool) -> u32 {
  return (hash(c.x + hash(c.y + hash(c.z + hash(c.w)))) | 1u) ^ select(0u, 2u, areEdges);
}

/** `argument` of the kernels that list contacts. Each first asks for room, and is then added if there is any. */
const ASKING = 0u;
const ADDING = 1u;
/** Before that, the triangles of thin layers make their offers. */
const OFFERING = 2u;

/** Where there is too little room, contacts draw lots by their keys. So the order of atomics does not decide. */
fn lotOf(key: u32) -> f32 {
  return f32(key >> 8u) / 16777216.0;
}

/** Pairs that touch already come before those that may soon. */
fn hasRoomAt(i: u32, isTouching: bool, lot: f32) -> bool {
  let asked = vec2f((vec2u(atomicLoad(&touches[i].asked)) >> vec2u(0u, 16u)) & vec2u(0xffffu));
  return select(asked.x + lot * asked.y, lot * asked.x, isTouching) < f32(CONTACTS_PER_VERTEX);
}

/** One that is left out is left to the soft phase, until the list has grown. */
fn offerContact(contact: Contact) {
  if argument == ASKING {
    atomicAdd(&control.askedContacts, 1u);
    return;
  }
  let room = arrayLength(&contacts) - 1u;
  let asked = atomicLoad(&control.askedContacts);
  if asked > room && lotOf(hash(contact.key)) * f32(asked) >= LOTTERY_SHARE * f32(room) {
    return;
  }
  let c = atomicAdd(&control.contactCount, 1u) + 1u;
  if c > room {
    return;
  }
  contacts[c] = contact;
  for (var k = 0u; k < countCorners(contact.corners); k++) {
    contacts[c].next[k] = atomicExchange(&touches[contact.corners[k]].latest, c);
  }
}

/** Only a vertex that is near other cloth needs its normal. */
@compute @workgroup_size(WORKGROUP)
fn findSides(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if !isVertex(i) || atomicLoad(&moves[i].nearness) == 0u {
    return;
  }
  var sum = vec4f();
  for (var n = 0u; n < vertices[i].fanCount; n++) {
    let k = othersInFan(i, n);
    let normal = cross(positionOf(k.x) - positionOf(i), positionOf(k.y) - positionOf(i));
    sum += vec4f(normal, length(normal));
  }
  touches[i].facing = sum.xyz / max(sum.w, TINY);
}

/**
 * The contact of two vertices that meet `apart`, with the given `repulsion` distance. Balls around the vertices would make
 * layers mesh like egg crates. So where those lie face to face, it acts along their normal and keeps an even gap.
 */
fn contactBetween(a: u32, b: u32, apart: vec3f, repulsion: f32) -> Contact {
  let sides = sign(apart * mat2x3f(touches[a].facing, touches[b].facing));
  let normal = direction(mat2x3f(touches[a].facing, touches[b].facing) * sides);
  let parallel = sides.x * sides.y * dot(touches[a].facing, touches[b].facing);
  let facing = smoothstep(PARALLEL.x, PARALLEL.y, parallel) * smoothstep(OPPOSITE.x, OPPOSITE.y, dot(normal, direction(apart)));
  // A pair that was loaded too near for its full repulsion is to feel nothing there.
  let flat = select(0.0, facing, repulsion > 0.99 * fullRepulsion(a, b));

  let ball = REACH_OVER_REPULSION * repulsion;
  let aside = hollowBetween(a, b);
  let gap = max(sqrt(max(ball * ball - aside * aside, 0.0)), GAP_OVER_REPULSION * repulsion);
  let range = mix(ball, length(vec2f(gap, aside)), flat);
  let along = direction(mix(direction(apart), normal, flat));
  let reach = mix(ball, gap, flat);
  // A strength that grew with the depth would follow it a step late, and keep a pile trembling.
  let strength = 1.0 - smoothstep(range, NEARLY * range, length(apart + max(reach - dot(apart, along), 0.0) * along));
  let corners = vec4u(a, b, b, b);
  return Contact(corners, vec4f(1, -1, 0, 0), along, reach, vec3f(), keyOf(corners, false), vec2f(), 0.0, strength, array<u32, 4>());
}

@compute @workgroup_size(WORKGROUP)
fn listContacts(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  var touching = 0u;
  var impact = 0.0;
  for (var n = id.x; n < storedPairs(); n += threadCount(groups)) {
    let a = endsOfPair(n).x;
    let b = endsOfPair(n).y;
    if isEdgePair(n) || repulsions[n].distance == 0.0 || !isVertex(a) || !isVertex(b) {
      continue;
    }
    let apart = positionOf(a) - positionOf(b);
    let closing = world.timestep * (motions[a].velocity - motions[b].velocity);
    let repulsion = repulsions[n].distance;
    let contact = contactBetween(a, b, meetingOnWay(apart, closing, REACH_OVER_REPULSION * repulsion), repulsion);
    if contact.strength == 0.0 {
      continue;
    }
    let isTouching = dot(contact.normal, apart) <= contact.reach;
    if argument == ASKING {
      atomicAdd(&touches[a].asked, select(0x10000u, 1u, isTouching));
      atomicAdd(&touches[b].asked, select(0x10000u, 1u, isTouching));
      touching += u32(isTouching);
      impact = max(impact, (contact.reach - dot(contact.normal, apart + closing)) / maxDisplacementOf(a));
    }
    if argument == ASKING || (hasRoomAt(a, isTouching, lotOf(contact.key)) && hasRoomAt(b, isTouching, lotOf(contact.key))) {
      offerContact(contact);
    }
  }
  if impact > 0.0 || touching > 0u {
    atomicAdd(&control.counters.contacts, touching);
    atomicMax(&control.counters.impact, bitcast<u32>(impact));
  }
}

/** Two edges can be listed either way round. A contact keeps its forces only while its corners keep their order. */
fn inOrder(c: vec4u) -> vec4u {
  let sorted = vec4u(min(c.xz, c.yw), max(c.xz, c.yw)).xzyw;
  return select(sorted, sorted.zwxy, sorted.z < sorted.x);
}

/**
 * A vertex rests on the nearest triangle on either side, and an edge on each edge that it crosses. A contact
 * at rest stays for as long as it carries load, since the cloth would otherwise rock from one to the next for ever.
 */
@compute @workgroup_size(WORKGROUP)
fn listThinContacts(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var n = id.x; n < storedGuards(); n += threadCount(groups)) {
    let onFace = splitOf(listedGuards[n]) == 1u;
    let c = select(inOrder(cornersOf(listedGuards[n])), cornersOf(listedGuards[n]), onFace);
    let reach = guardPlanes[n].reach;
    if reach == 0.0 || (argument == OFFERING && !onFace) || !(isVertex(c.x) && isVertex(c.y) && isVertex(c.z) && isVertex(c.w)) {
      continue;
    }
    let p = mat4x3f(vec3f(), positionOf(c.y) - positionOf(c.x), positionOf(c.z) - positionOf(c.x), positionOf(c.w) - positionOf(c.x));
    let coasted = p + world.timestep * mat4x3f(motions[c.x].velocity, motions[c.y].velocity, motions[c.z].velocity, motions[c.w].velocity);
    let nearest = meetingOf(p, coasted, onFace);
    let normal = nearest.normal;
    let gap = dot(normal, coasted * nearest.weights);
    // Where edges are nearest at an end, that vertex has the contact.
    if gap > NEARLY_THIN * reach || (!onFace && any(nearest.weights == vec4f())) {
      continue;
    }
    let key = keyOf(c, !onFace);
    var share = nearest.share;
    if onFace {
      let side = u32(dot(normal, touches[c.x].facing) > 0.0);
      let offer = (~bitcast<u32>(nearest.distance) & 0xfffff000u) | (key & 0xfffu);
      if argument == OFFERING {
        atomicMax(&touches[c.x].offers[side], offer);
        continue;
      }
      share = f32(atomicLoad(&touches[c.x].offers[side]) == offer);
    }
    // A vertex in a crease needs both its sides, and edges that are pressed together have no vertex to stand in for them.
    let isPressed = !onFace && nearest.distance < PRESSED * reach;
    let resting = 1.0 - smoothstep(SLIDING.x, SLIDING.y, length((coasted - p) * nearest.weights) / reach);
    share = max(share, resting * f32(isPressed || wasLoaded(c.x, key)));
    if share == 0.0 {
      continue;
    }
    if gap < reach && argument == ASKING {
      atomicAdd(&control.counters.contacts, 1u);
    }
    offerContact(Contact(c, nearest.weights, normal, reach, vec3f(), key, vec2f(), 0.0, THIN_STRENGTH * share, array<u32, 4>()));
  }
}

/** A guard that is listed twice gives two contacts with one key, which can differ by the rounding of their reach. */
fn comesBefore(a: u32, b: u32) -> bool {
  return contacts[a].key < contacts[b].key || (contacts[a].key == contacts[b].key && contacts[a].reach < contacts[b].reach);
}

/** Sorts each vertex's list, so that every run adds in one order. A rejected move has left the cloth on its old contacts. */
@compute @workgroup_size(WORKGROUP)
fn sortContacts(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if i >= world.vertexCount {
    return;
  }
  let part = vertices[i].part;
  touches[i].island = plan.members[part].island;
  if listed.isRejected != 0u {
    return;
  }
  if i == 0u {
    atomicMax(&control.counters.mostContacts, atomicLoad(&control.askedContacts));
  }
  var first = NO_CONTACT;
  var count = 0u;
  for (var c = atomicExchange(&touches[i].latest, NO_CONTACT); c != NO_CONTACT; count++) {
    var before = NO_CONTACT;
    var after = first;
    while after != NO_CONTACT && comesBefore(after, c) {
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
  atomicStore(&touches[i].asked, 0u);
  for (var side = 0u; side < 2u; side++) {
    atomicStore(&touches[i].offers[side], 0u);
  }
}
