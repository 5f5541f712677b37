// Splits over-long edges at their midpoints. An edge is split if each of its triangles has it as its
// longest such edge, so no two splits share a triangle. `docs/method.md` says why that is safe.

import package::gpu::dispatch::WORKGROUP;
import package::state::adjacency::DEEPEST_SPLIT;
import package::state::cloth::{Motion, NONE, Triangle, isTriangle, links, motions, positionOf, triangles, vertices, world};
import package::state::edit::{edited, edits, endsOf, newTriangles, newVertices, sideOf};
import package::state::hinges::HALF_TURN;
import package::state::proposal::{Split, splits};
import package::safety::commit::isRoomy;
import package::safety::storage::listed;
import package::contact::state::{control, listedTight};
import package::remesh::lengths::{SHORTEST_SPLIT, splitLength};
import package::remesh::merge::isMerging;

/** The empty spare slots, in order. */
@group(0) @binding(50) var<storage, read_write> vacancies: array<u32>;

/** What `safety` will admit, but for the vertices that are to merge. */
fn mayChange(i: u32) -> bool {
  let isExempt = vertices[i].tangled != 0u || vertices[i].buried != 0u;
  return !isExempt && !isMerging(i) && listed.isRejected == 0u && listedTight[i] == 0u;
}

fn longestSplittable(corners: vec3u) -> u32 {
  var best = NONE;
  var most = 0.0;
  var mostRank = 0u;
  for (var k = 0u; k < 3u; k++) {
    let ends = endsOf(corners, k);
    // In one order for both triangles, which have to round alike.
    let a = min(ends.x, ends.y);
    let b = max(ends.x, ends.y);
    let size = distance(positionOf(a), positionOf(b));
    let rest = distance(vertices[a].rest, vertices[b].rest);
    let divisible = rest > SHORTEST_SPLIT * vertices[a].medianEdge && max(vertices[a].depth, vertices[b].depth) < DEEPEST_SPLIT;
    let longer = size > most || (size == most && a + b > mostRank);
    if divisible && longer && size > splitLength(vertices[a].medianEdge, rest) {
      best = k;
      most = size;
      mostRank = a + b;
    }
  }
  return best;
}

@compute @workgroup_size(WORKGROUP)
fn choose(@builtin(global_invocation_id) id: vec3u) {
  let t = id.x;
  if t == 0u {
    atomicStore(&edits.changed, 0u);
    atomicStore(&edits.agreed, 0u);
  }
  if t >= world.triangleCount {
    return;
  }
  var side = NONE;
  if isTriangle(t) {
    let c = triangles[t].corners;
    side = longestSplittable(c);
    if side != NONE && !(mayChange(c.x) && mayChange(c.y) && mayChange(c.z) && isRoomy(positionOf(c.y) - positionOf(c.x), positionOf(c.z) - positionOf(c.x))) {
      side = NONE;
    }
  }
  if world.vertexCount > world.loadedVertices {
    splits[t] = Split(side, NONE, NONE);
  }
  if side != NONE {
    atomicAdd(&control.counters.overLong, 1u);
  }
}

/** An edge with three or more triangles is never split. */
@compute @workgroup_size(WORKGROUP)
fn agree(@builtin(global_invocation_id) id: vec3u) {
  let t = id.x;
  if t >= world.triangleCount || splits[t].side == NONE {
    return;
  }
  let ends = endsOf(triangles[t].corners, splits[t].side);
  var partner = t;
  for (var n = 0u; n < vertices[ends.x].fanCount; n++) {
    let other = links[vertices[ends.x].fan + n];
    let corners = triangles[other].corners;
    if other == t || all(corners != vec3u(ends.y)) {
      continue;
    }
    if other < t || partner != t || splits[other].side != sideOf(corners, ends) {
      return;
    }
    partner = other;
  }
  splits[t].partner = partner;
  atomicStore(&edits.agreed, 1u);
}

var<workgroup> counts: array<vec2u, WORKGROUP>;

/** This thread's share of the numbers from `start` up to `end`. */
fn shareOf(thread: u32, start: u32, end: u32) -> vec2u {
  let size = select((end - start + WORKGROUP - 1u) / WORKGROUP, 0u, edited.y == 0u);
  return min(start + size * vec2u(thread, thread + 1u), vec2u(end));
}

/** Gives the nth split the nth empty slot, so that every run numbers them alike. The rest wait. */
@compute @workgroup_size(WORKGROUP)
fn allot(@builtin(local_invocation_index) thread: u32) {
  let faces = shareOf(thread, 0u, world.triangleCount);
  let slots = shareOf(thread, world.loadedVertices, world.vertexCount);
  var own = vec2u();
  for (var t = faces.x; t < faces.y; t++) {
    own.x += u32(splits[t].partner != NONE);
  }
  for (var i = slots.x; i < slots.y; i++) {
    own.y += u32(vertices[i].fanCount == 0u);
  }
  counts[thread] = own;
  workgroupBarrier();

  var before = vec2u();
  var total = vec2u();
  for (var n = 0u; n < WORKGROUP; n++) {
    before += select(vec2u(), counts[n], n < thread);
    total += counts[n];
  }
  for (var i = slots.x; i < slots.y; i++) {
    if vertices[i].fanCount == 0u {
      vacancies[before.y] = i;
      before.y++;
    }
  }
  storageBarrier();

  for (var t = faces.x; t < faces.y && before.x < total.y; t++) {
    if splits[t].partner != NONE {
      splits[t].slot = vacancies[before.x];
      before.x++;
    }
  }
}

/** The half of triangle `whole` that has the midpoint `m` in place of corner `gone`, and keeps corner `kept`. */
fn halfOf(whole: Triangle, gone: u32, kept: u32, m: u32) -> Triangle {
  // Put x_gone = 2 x_m − x_kept into the sums for the warp and the weft.
  var change = vec3f();
  change[gone] = 1.0;
  change[kept] = -1.0;
  var half = whole;
  half.corners[gone] = m;
  half.area *= 0.5;
  half.warp += whole.warp[gone] * change;
  half.weft += whole.weft[gone] * change;
  // The two halves lie flat along their new side.
  half.azimuths[kept] = select(0u, HALF_TURN, gone < kept);
  return half;
}

fn bisect(t: u32, spare: u32, m: u32) {
  let first = (splits[t].side + 1u) % 3u;
  let second = (first + 1u) % 3u;
  let whole = newTriangles[t];
  newTriangles[t] = halfOf(whole, second, first, m);
  newTriangles[spare] = halfOf(whole, first, second, m);
  atomicAdd(&control.counters.halved, 1u);
}

/** The new vertex takes equal mass from the two ends, so their mean velocity keeps the momentum. */
@compute @workgroup_size(WORKGROUP)
fn split(@builtin(global_invocation_id) id: vec3u) {
  let t = id.x;
  if t >= world.triangleCount || splits[t].slot == NONE {
    return;
  }
  let m = splits[t].slot;
  let partner = splits[t].partner;
  let ends = endsOf(newTriangles[t].corners, splits[t].side);
  let a = newVertices[ends.x];
  let b = newVertices[ends.y];
  let wings = vec2u(newTriangles[t].corners[splits[t].side], newTriangles[partner].corners[splits[partner].side]);
  let newest = max(max(a.generation, b.generation), max(newVertices[wings.x].generation, newVertices[wings.y].generation));

  var vertex = a; // The rebuild sets what depends on its neighbours.
  vertex.rest = 0.5 * (a.rest + b.rest);
  vertex.spacing = 0.5 * (a.spacing + b.spacing);
  vertex.longestEdge = 0.5 * (a.longestEdge + b.longestEdge);
  vertex.parents = ends;
  vertex.generation = newest + 1u;
  vertex.depth = max(a.depth, b.depth) + 1u;
  newVertices[m] = vertex;
  motions[m] = Motion(
    0.5 * (motions[ends.x].position + motions[ends.y].position),
    0.5 * (motions[ends.x].velocity + motions[ends.y].velocity),
    0u,
    0.5 * (motions[ends.x].displacement + motions[ends.y].displacement),
    0.0,
  );

  let spare = world.loadedTriangles + 2u * (m - world.loadedVertices);
  bisect(t, spare, m);
  if partner != t {
    bisect(partner, spare + 1u, m);
  }
  atomicAdd(&control.counters.splits, 1u);
  atomicStore(&edits.changed, 1u);
}
