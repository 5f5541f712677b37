// Builds the Newton system. Each vertex gathers its own row, so nothing is scattered.

import package::gpu::dispatch::WORKGROUP;
import package::gpu::numeric::{direction, inverseOfPositive, outer, toMatrix, toSymmetric};
import package::mesh::cloth::{fabricOf, hinges, isPinned, isVertex, links, neighbourOf, triangles, vertices, world};
import package::mesh::contacts::{NO_CONTACT, contacts, nextContact, touches, weightIn};
import package::dynamics::air::airLoad;
import package::dynamics::bending::{Bend, evaluateBend};
import package::dynamics::contact::{contactHessian, evaluateContact};
import package::dynamics::membrane::{evaluateLimit, evaluateMembrane};
import package::dynamics::state::{Load, addOffDiagonal, firstGuess};
import package::dynamics::state::{loadBlock, rows, span, storeBlock};
import package::dynamics::surroundings::{bodyLoad, floorLoad};

/** θ − θ_rest of each hinge, at the current iterate. */
@group(0) @binding(14) var<storage, read_write> angles: array<f32>;

var<private> force: vec3f;
var<private> diagonal: mat3x3f;

fn addLoad(load: Load) {
  force += load.force;
  diagonal += load.stiffness;
}

/** Adds `term` to the row of vertex `i`, in the column of vertex `k`. */
fn addBlock(i: u32, k: u32, term: mat3x3f) {
  if k == i {
    diagonal += term;
  } else {
    addOffDiagonal(i, k, term);
  }
}

/** Returns the triangle's normal, of twice its area. */
fn addTriangle(i: u32, t: u32) -> vec3f {
  let triangle = triangles[t];
  let first = span(triangle.corners.x, triangle.corners.y);
  let second = span(triangle.corners.x, triangle.corners.z);
  let m = evaluateMembrane(
    triangle.warp.y * first + triangle.warp.z * second,
    triangle.weft.y * first + triangle.weft.z * second,
    fabricOf(i).stretchStiffness * triangle.area,
  );
  let own = vec3f(triangle.corners == vec3u(i));
  let u = dot(own, triangle.warp);
  let v = dot(own, triangle.weft);
  force -= u * m.du + v * m.dv;
  let byWarp = u * m.duu + v * transpose(m.duv);
  let byWeft = u * m.duv + v * m.dvv;
  for (var k = 0u; k < 3u; k++) {
    addBlock(i, triangle.corners[k], triangle.warp[k] * byWarp + triangle.weft[k] * byWeft);
  }
  return cross(first, second);
}

fn addEdge(i: u32, k: u32) {
  let rest = distance(vertices[i].rest, vertices[k].rest);
  let load = evaluateLimit(span(i, k), rest, fabricOf(i));
  if any(load.force != vec3f()) {
    addLoad(load);
    addOffDiagonal(i, k, -1.0 * load.stiffness);
  }
}

fn bendOf(h: u32) -> Bend {
  let c = hinges[h].corners;
  return evaluateBend(span(c.x, c.y), span(c.x, c.z), span(c.x, c.w), hinges[h].restAngle);
}

/** The Hessian leaves the couplings out, so that it stays among the neighbours across a hinge. */
fn addHinge(i: u32, h: u32) {
  let hinge = hinges[h];
  let bend = bendOf(h);
  let p = hinge.partners;
  let coupled = dot(hinge.couplings, vec4f(angles[p.x], angles[p.y], angles[p.z], angles[p.w]));
  let own = fabricOf(i).bendStiffness * (bend.gradient * vec4f(hinge.corners == vec4u(i)));
  force -= (hinge.weight * angles[h] + coupled) * own;
  for (var k = 0u; k < 4u; k++) {
    addBlock(i, hinge.corners[k], outer(hinge.bound * own, bend.gradient[k]));
  }
}

@compute @workgroup_size(WORKGROUP)
fn measureHinges(@builtin(global_invocation_id) id: vec3u) {
  if id.x < world.hingeCount {
    angles[id.x] = bendOf(id.x).angle;
  }
}

/** The cloth's own forces. */
@compute @workgroup_size(WORKGROUP)
fn assembleElements(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if !isVertex(i) {
    return;
  }
  let vertex = vertices[i];
  for (var n = 0u; n < vertex.neighbourCount; n++) {
    storeBlock(vertex.neighbours + n, mat3x3f());
  }
  var normal = vec3f();
  for (var n = 0u; n < vertex.fanCount; n++) {
    let facet = addTriangle(i, links[vertex.fan + n]);
    normal += select(facet, -facet, dot(facet, normal) < 0.0);
  }
  for (var n = 0u; n < vertex.edgeCount; n++) {
    addEdge(i, neighbourOf(i, n));
  }
  for (var n = 0u; n < vertex.hingeCount; n++) {
    addHinge(i, links[vertex.hinges + n]);
  }
  addLoad(bodyLoad(i));
  addLoad(airLoad(i, direction(normal)));
  rows[i].residual = force;
  rows[i].diagonal = toSymmetric(diagonal);
}

/** Adds the floor and the contacts, and readies the row for conjugate gradients. */
@compute @workgroup_size(WORKGROUP)
fn assembleContacts(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if !isVertex(i) {
    return;
  }
  let guess = firstGuess(i);
  addLoad(Load(rows[i].residual, toMatrix(rows[i].diagonal)));
  addLoad(floorLoad(i, guess));
  for (var c = touches[i].first; c != NO_CONTACT; c = nextContact(c, i)) {
    let load = evaluateContact(c);
    let hessian = contactHessian(contacts[c].normal, load.stiffness);
    let own = weightIn(c, i);
    addLoad(Load(own * (load.push + load.friction), own * own * hessian));
    for (var k = 0u; k < contacts[c].cornerCount; k++) {
      if contacts[c].corners[k] != i {
        force -= own * contacts[c].weights[k] * (hessian * firstGuess(contacts[c].corners[k]));
      }
    }
    if contacts[c].corners.x == i {
      contacts[c].stiffness = load.stiffness;
    }
  }

  var residual = force - diagonal * guess;
  for (var n = 0u; n < vertices[i].neighbourCount; n++) {
    residual -= loadBlock(vertices[i].neighbours + n) * firstGuess(neighbourOf(i, n));
  }
  rows[i].diagonal = toSymmetric(diagonal);
  rows[i].preconditioner = toSymmetric(inverseOfPositive(diagonal) * f32(!isPinned(i)));
  rows[i].residual = residual;
  rows[i].product = vec3f();
  rows[i].solution = guess;
}
