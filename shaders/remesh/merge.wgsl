// Undoes a split once its edge is short again. The vertex first goes to the middle of that edge, in
// the ordinary collision steps and under their certificate. There it can go without moving the surface.

import package::geometry::numeric::TINY;
import package::gpu::dispatch::WORKGROUP;
import package::state::cloth::{Triangle, isPinned, isVertex, links, motions, neighbourOf, positionOf, vertices, world};
import package::state::edit::{edits, newTriangles, placeOf};
import package::state::proposal::{candidates, isDue, merges};
import package::contact::state::{control, moves};
import package::contact::trust::{confine, leastRadius};
import package::remesh::lengths::{FARTHEST_MERGE, MERGE_OVER_SPLIT, splitLength};

fn isMerging(i: u32) -> bool {
  return i >= world.loadedVertices && merges[i - world.loadedVertices] != 0u;
}

/**
 * A later split in one of its triangles would have given it a newer neighbour. With none, they are
 * still the triangles that its own split made. So no two vertices that merge share a triangle.
 */
fn isNewest(m: u32) -> bool {
  for (var n = 0u; n < vertices[m].edgeCount; n++) {
    let k = neighbourOf(m, n);
    if vertices[k].generation > vertices[m].generation || vertices[k].tangled != 0u || vertices[k].buried != 0u {
      return false;
    }
  }
  return vertices[m].tangled == 0u && vertices[m].buried == 0u;
}

@compute @workgroup_size(WORKGROUP)
fn nominate(@builtin(global_invocation_id) id: vec3u) {
  let m = world.loadedVertices + id.x;
  if !isVertex(m) {
    return;
  }
  let ends = vertices[m].parents;
  let rest = distance(vertices[ends.x].rest, vertices[ends.y].rest);
  let short = distance(positionOf(ends.x), positionOf(ends.y)) < MERGE_OVER_SPLIT * splitLength(vertices[m].medianEdge, rest);
  let straight = distance(positionOf(m), 0.5 * (positionOf(ends.x) + positionOf(ends.y))) < FARTHEST_MERGE * leastRadius(m);
  merges[id.x] = u32(short && straight && isNewest(m));
}

/** After the soft phase. The proposal moves too, so that this is not taken for a contact's push. */
@compute @workgroup_size(WORKGROUP)
fn straighten(@builtin(global_invocation_id) id: vec3u) {
  let m = world.loadedVertices + id.x;
  if !isVertex(m) || !isDue(0u) || !isMerging(m) {
    return;
  }
  let ends = vertices[m].parents;
  let candidate = confine(m, 0.5 * (candidates[ends.x].point + candidates[ends.y].point));
  moves[m].proposal += candidate - candidates[m].point;
  candidates[m].point = candidate;
}

/** Each end takes half the mass of a vertex that goes, with its momentum. */
@compute @workgroup_size(WORKGROUP)
fn absorb(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if !isVertex(i) || isPinned(i) {
    return;
  }
  var gained = vec4f();
  for (var n = 0u; n < vertices[i].edgeCount; n++) {
    let m = neighbourOf(i, n);
    if isMerging(m) && any(vertices[m].parents == vec2u(i)) {
      gained += 0.5 * vertices[m].mass * vec4f(motions[m].velocity - motions[i].velocity, 1);
    }
  }
  if gained.w > 0.0 {
    motions[i].velocity += gained.xyz / max(vertices[i].mass + gained.w, TINY);
  }
}

/** Triangle `t` takes back its half `spare`. Each half holds one end's coefficients doubled, so this is exact. */
fn rejoin(t: u32, spare: u32, m: u32) {
  let half = newTriangles[spare];
  var whole = newTriangles[t];
  let first = placeOf(half.corners, m);
  let second = placeOf(whole.corners, m);
  whole.corners[second] = half.corners[second];
  whole.area *= 2.0;
  whole.azimuths[first] = half.azimuths[first];
  whole.warp[first] = 0.5 * half.warp[first];
  whole.weft[first] = 0.5 * half.weft[first];
  whole.warp[second] *= 0.5;
  whole.weft[second] *= 0.5;
  newTriangles[t] = whole;
  newTriangles[spare] = Triangle();
  atomicAdd(&control.counters.rejoined, 1u);
}

@compute @workgroup_size(WORKGROUP)
fn merge(@builtin(global_invocation_id) id: vec3u) {
  let m = world.loadedVertices + id.x;
  if !isVertex(m) || !isMerging(m) {
    return;
  }
  let own = world.loadedTriangles + 2u * id.x;
  for (var n = 0u; n < vertices[m].fanCount; n++) {
    let t = links[vertices[m].fan + n];
    if t == own || t == own + 1u {
      continue;
    }
    // The two halves of a triangle have its wing in common.
    let corners = newTriangles[t].corners;
    let wing = corners[(placeOf(corners, m) + 1u) % 3u];
    let first = newTriangles[own].corners;
    rejoin(t, select(own + 1u, own, first.x != first.y && any(first == vec3u(wing))), m);
  }
  merges[id.x] = 0u;
  atomicAdd(&control.counters.merges, 1u);
  atomicStore(&edits.changed, 1u);
}
