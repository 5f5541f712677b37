// Builds each vertex's row of the Newton system, from what its hinges have found and what else acts on it.

import package::geometry::numeric::{direction, toSymmetric, unpackAxis};
import package::gpu::dispatch::WORKGROUP;
import package::state::cloth::{NONE, isPinned, isVertex, massOf, stencils, vertices, world};
import package::state::contacts::{NO_CONTACT, contacts, cornerIn, nextContact, touches, weightIn};
import package::dynamics::air::airLoad;
import package::dynamics::contact::contactHessian;
import package::dynamics::elements::{bends, isLimp, pulls};
import package::dynamics::matrix::{blocks, rows, startsSecond};
import package::dynamics::patches::{Exchange, SYSTEMS, exchange};
import package::dynamics::state::{Load, fall, histories, vectors, vectorsOf};
import package::dynamics::surroundings::{bodyLoad, floorLoad};

/** Leaves the cloth's own force in the residual and its normal in the product, and finds the row's neighbours. */
@compute @workgroup_size(WORKGROUP)
fn gatherPulls(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if !isVertex(i) {
    return;
  }
  let wings = vertices[i].stencil + vertices[i].endCount;
  let stop = wings + vertices[i].wingCount;
  var force = vec3f();
  var normal = vec3f();
  for (var n = vertices[i].stencil; n < wings; n++) {
    let across = stencils[n];
    let h = across.hinge / 2u;
    let pull = pulls[h];
    force += select(pull.force, blocks[h].moment * (bends[h].left + bends[h].right) - pull.force, startsSecond(across));
    let axis = unpackAxis(pull.normal);
    normal += select(axis, -axis, dot(axis, normal) < 0.0);
  }
  var lastStiff = wings;
  for (var n = wings; n < stop; n++) {
    let across = stencils[n];
    let bend = bends[across.hinge / 2u];
    force -= blocks[across.hinge / 2u].moment * select(bend.left, bend.right, startsSecond(across));
    lastStiff = select(n + 1u, lastStiff, isLimp(bend));
  }
  rows[i].ends = vertices[i].stencil;
  rows[i].wings = wings;
  rows[i].stop = lastStiff;
  vectors[i] = vectorsOf(vec3f(), force, vec3f(), direction(normal));
}

fn add(sum: ptr<function, Load>, load: Load) {
  (*sum).force += load.force;
  (*sum).stiffness += load.stiffness;
}

/** Also moves the contacts that have a stiffness to the end of the list, and returns the first. A sweep visits only those. */
fn addContacts(sum: ptr<function, Load>, i: u32) -> u32 {
  var slack = NO_CONTACT;
  var lastSlack = NO_CONTACT;
  var stiff = NO_CONTACT;
  for (var c = touches[i].first; c != NO_CONTACT;) {
    let own = weightIn(c, i);
    add(sum, Load(own * contacts[c].force, own * own * contactHessian(contacts[c].normal, contacts[c].stiffness)));
    let next = nextContact(c, i);
    let isStiff = own != 0.0 && any(contacts[c].stiffness > vec2f());
    contacts[c].next[cornerIn(c, i)] = select(slack, stiff, isStiff);
    lastSlack = select(lastSlack, c, !isStiff && slack == NO_CONTACT);
    slack = select(c, slack, isStiff);
    stiff = select(stiff, c, isStiff);
    c = next;
  }
  touches[i].first = select(slack, stiff, slack == NO_CONTACT);
  if lastSlack != NO_CONTACT {
    contacts[lastSlack].next[cornerIn(lastSlack, i)] = stiff;
  }
  return stiff;
}

/** Adds inertia, air, the floor and the contacts, and offers the directions that the solve may start along. */
@compute @workgroup_size(WORKGROUP)
fn assembleRows(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if i >= world.vertexCount {
    return;
  }
  var sum = Load();
  var firstStiff = NO_CONTACT;
  if touches[i].first != NO_CONTACT {
    firstStiff = addContacts(&sum, i);
  }
  if !isVertex(i) || isPinned(i) {
    exchange[i] = Exchange();
    exchange[world.vertexCount + i] = Exchange(vec3f(), NONE, vec3f(), 0.0);
    return;
  }
  add(&sum, bodyLoad(i));
  add(&sum, airLoad(i, vectors[i].product));
  add(&sum, floorLoad(i));
  vectors[i].residual += sum.force;

  let tie = toSymmetric(sum.stiffness);
  rows[i].main = tie.main;
  rows[i].off = tie.off;
  rows[i].firstContact = firstStiff;
  exchange[world.vertexCount + i] = Exchange(fall(), touches[i].island % SYSTEMS, histories[i].gained, massOf(i));
}
