// Builds the Newton system. Each vertex gathers its own row, so nothing is scattered.

import package::gpu::dispatch::{WORKGROUP, turn};
import package::gpu::numeric::{direction, inverseOfPositive, outer};
import package::mesh::cloth::{hinges, links, neighbourOf, triangles, vertices, world};
import package::mesh::contacts::{contacts, otherEnd, touches};
import package::dynamics::bending::evaluateBend;
import package::dynamics::contact::{contactHessian, evaluateContact};
import package::dynamics::membrane::evaluateMembrane;
import package::dynamics::state::{Krylov, krylov, loadBlock, rows, span, storeBlock};
import package::dynamics::surroundings::{Load, airLoad, bodyLoad, floorLoad};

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
    return;
  }
  var slot = vertices[i].neighbours;
  let last = slot + vertices[i].neighbourCount - 1u;
  while slot < last && links[slot] != k {
    slot++;
  }
  storeBlock(slot, loadBlock(slot) + term);
}

/** Returns the triangle's normal, of twice its area. */
fn addTriangle(i: u32, t: u32) -> vec3f {
  let triangle = triangles[t];
  let first = span(triangle.corners.x, triangle.corners.y);
  let second = span(triangle.corners.x, triangle.corners.z);
  let m = evaluateMembrane(
    triangle.warp.y * first + triangle.warp.z * second,
    triangle.weft.y * first + triangle.weft.z * second,
    world.stretchStiffness * triangle.area,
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

fn addHinge(i: u32, h: u32) {
  let hinge = hinges[h];
  let c = hinge.corners;
  let bend = evaluateBend(span(c.x, c.y), span(c.x, c.z), span(c.x, c.w), hinge.restAngle);
  let own = world.bendStiffness * hinge.weight * (bend.gradient * vec4f(c == vec4u(i)));
  force -= bend.angle * own;
  for (var k = 0u; k < 4u; k++) {
    addBlock(i, c[k], outer(own, bend.gradient[k]));
  }
}

/** The cloth's own forces. */
@compute @workgroup_size(WORKGROUP)
fn assembleElements(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if i >= world.vertexCount {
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
  for (var n = 0u; n < vertex.hingeCount; n++) {
    addHinge(i, links[vertex.hinges + n]);
  }
  addLoad(bodyLoad(i));
  addLoad(airLoad(i, direction(normal)));
  rows[i].residual = force;
  rows[i].diagonal = diagonal;
}

/** Where the solve of Newton iteration `turn` starts. */
fn firstGuess(i: u32) -> vec3f {
  return select(vec3f(), rows[i].guess, turn == 0u);
}

/** Adds the floor and the contacts, and readies the row for conjugate gradients. */
@compute @workgroup_size(WORKGROUP)
fn assembleContacts(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if i >= world.vertexCount {
    return;
  }
  let guess = firstGuess(i);
  addLoad(Load(rows[i].residual, rows[i].diagonal));
  addLoad(floorLoad(i, guess));
  for (var n = 0u; n < touches[i].count; n++) {
    let c = touches[i].contacts[n];
    let load = evaluateContact(c);
    let hessian = contactHessian(contacts[c].normal, load.stiffness);
    let first = contacts[c].a == i;
    addLoad(Load(select(-1.0, 1.0, first) * (load.push + load.friction), hessian));
    force += hessian * firstGuess(otherEnd(c, i));
    if first {
      contacts[c].stiffness = load.stiffness;
    }
  }

  var residual = force - diagonal * guess;
  for (var n = 0u; n < vertices[i].neighbourCount; n++) {
    residual -= loadBlock(vertices[i].neighbours + n) * firstGuess(neighbourOf(i, n));
  }
  let preconditioner = inverseOfPositive(diagonal) * f32(vertices[i].pinned == 0u);
  rows[i].diagonal = diagonal;
  rows[i].preconditioner = preconditioner;
  rows[i].residual = residual;
  rows[i].product = vec3f();
  rows[i].solution = guess;
  krylov[i] = Krylov(preconditioner * residual, vec3f(), vec3f());
}
