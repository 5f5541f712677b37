// The preconditioner has two levels, which add up: each vertex alone, and each patch as one rigid
// translation. With the second, a force crosses a patch in one iteration, which halves their number.

import package::gpu::dispatch::WORKGROUP;
import package::gpu::numeric::{Symmetric, inverseOfPositive, toMatrix, toSymmetric};
import package::gpu::reduce::workgroupSum;
import package::mesh::cloth::{isPinned, isVertex, links, vertices, world};
import package::mesh::contacts::touches;
import package::mesh::order::order;
import package::dynamics::state::{Krylov, LOOSE, SYSTEMS, coarse, krylov, loadBlock, rows};

/** Stiffness within a patch cancels in its sum. This much of it stays, which is more than the rounding. */
const UNCANCELLED = 2e-6;

/** What holds vertex `i` back when all of its patch moves. Contacts within the patch count as if they left it. */
fn stiffnessWithin(i: u32, number: u32) -> Symmetric {
  var sum = (1.0 + UNCANCELLED) * toMatrix(rows[i].diagonal);
  let end = vertices[i].neighbours + vertices[i].neighbourCount;
  for (var slot = vertices[i].neighbours; slot < end; slot++) {
    if order[links[slot]].place / WORKGROUP == number && !isPinned(links[slot]) {
      sum += loadBlock(slot);
    }
  }
  return toSymmetric(0.5 * (sum + transpose(sum)));
}

/** Makes each patch, and gives conjugate gradients their first vectors. */
@compute @workgroup_size(WORKGROUP)
fn precondition(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) group: vec3u) {
  let place = group.x * WORKGROUP + thread;
  let i = select(world.vertexCount, order[min(place, world.vertexCount - 1u)].vertex, place < world.vertexCount);
  var joins = false;
  var stiffness = Symmetric();
  var residual = vec3f();
  if isVertex(i) && !isPinned(i) {
    joins = touches[i].island % SYSTEMS == touches[order[place - thread].vertex].island % SYSTEMS;
    residual = rows[i].residual;
  }
  if joins {
    stiffness = stiffnessWithin(i, group.x);
  }
  let force = select(vec3f(), residual, joins);
  let first = workgroupSum(thread, mat2x4f(vec4f(stiffness.main, force.x), vec4f(stiffness.off, force.y)));
  let second = workgroupSum(thread, mat2x4f(vec4f(force.z, f32(joins), 0, 0), vec4f()));
  let inverse = inverseOfPositive(toMatrix(Symmetric(first[0].xyz, first[1].xyz)));
  let compliance = toSymmetric(inverse * f32(second[0].y > 0.0));

  coarse.list[group.x].members[thread] = i | select(LOOSE, 0u, joins);
  if thread == 0u {
    coarse.list[group.x].compliance = compliance;
  }
  if isVertex(i) {
    let together = toMatrix(compliance) * vec3f(first[0].w, first[1].w, second[0].x);
    let own = toMatrix(rows[i].preconditioner) * residual;
    krylov[i] = Krylov(own + select(vec3f(), together, joins), vec3f(), vec3f());
  }
}
