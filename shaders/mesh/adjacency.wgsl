// Derives from the triangles who is next to whom: at load, and after each batch of splits and merges.
//
// Atomics decide only where a list is stored. Its order comes from the triangles' numbers, so every
// run adds forces in the same order.

import package::gpu::dispatch::WORKGROUP;
import package::mesh::cloth::world;
import package::mesh::edit::{NONE, endsOf, fanEntry, isFilled, isRebuilding, ledger, newHinges};
import package::mesh::edit::{newLinks, newTriangles, newVertices, sideOf};
import package::mesh::hinges::{makeHinge, sides, weighHinge};

/** No split goes deeper than this. */
const DEEPEST_SPLIT = 6u;

/** What the CPU says of a vertex. */
struct Mark {
  pin: u32,
  tangled: u32,
  buried: u32,
}

@group(0) @binding(46) var<storage, read> marks: array<Mark>;
/** For each vertex, one more than the first corner of its chain. */
@group(0) @binding(47) var<storage, read_write> chains: array<atomic<u32>>;

/** New exemptions change nothing else, so they need no rebuild. */
@compute @workgroup_size(WORKGROUP)
fn exempt(@builtin(global_invocation_id) id: vec3u) {
  if id.x < world.vertexCount {
    newVertices[id.x].tangled = marks[id.x].tangled;
    newVertices[id.x].buried = marks[id.x].buried;
  }
}

/** Chains together the corners that each vertex is. */
@compute @workgroup_size(WORKGROUP)
fn chainCorners(@builtin(global_invocation_id) id: vec3u) {
  if !isRebuilding() {
    return;
  }
  if id.x == 0u {
    atomicStore(&ledger.front, 0u);
    atomicStore(&ledger.back, 0u);
    atomicStore(&ledger.hinges, 0u);
  }
  for (var k = 0u; k < 3u && isFilled(id.x); k++) {
    let corner = 3u * id.x + k;
    sides[corner].next = atomicExchange(&chains[newTriangles[id.x].corners[k]], corner + 1u);
    sides[corner].earlier = NONE;
    sides[corner].later = NONE;
  }
}

fn takeFromBack(count: u32) -> u32 {
  return arrayLength(&newLinks) - count - atomicAdd(&ledger.back, count);
}

/** A split's vertex is on the piece of the loaded vertices that it lies between, and on their pin. */
fn inherit(i: u32) {
  var pending: array<u32, DEEPEST_SPLIT + 1u>;
  var count = 1u;
  var pin = NONE;
  var ancestor = i;
  pending[0] = i;
  while count > 0u {
    count--;
    ancestor = pending[count];
    if ancestor < world.loadedVertices {
      pin = select(0u, marks[ancestor].pin, pin == NONE || pin == marks[ancestor].pin);
    } else {
      pending[count] = newVertices[ancestor].parents.x;
      pending[count + 1u] = newVertices[ancestor].parents.y;
      count += 2u;
    }
  }
  newVertices[i].pin = pin;
  if ancestor != i {
    newVertices[i].piece = newVertices[ancestor].piece;
    newVertices[i].part = newVertices[ancestor].part;
  }
}

@compute @workgroup_size(WORKGROUP)
fn gatherFans(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if i >= world.vertexCount || !isRebuilding() {
    return;
  }
  let first = atomicExchange(&chains[i], 0u);
  var count = 0u;
  for (var corner = first; corner != 0u; corner = sides[corner - 1u].next) {
    count++;
  }
  let fan = takeFromBack(count);
  // A chain runs roughly from the last triangle to the first, so it is sorted in from the end.
  var sorted = fan + count;
  for (var corner = first; corner != 0u; corner = sides[corner - 1u].next) {
    let t = (corner - 1u) / 3u;
    sorted--;
    var slot = sorted;
    for (; slot + 1u < fan + count && newLinks[slot + 1u] < t; slot++) {
      newLinks[slot] = newLinks[slot + 1u];
    }
    newLinks[slot] = t;
  }
  var area = 0.0;
  for (var n = 0u; n < count; n++) {
    area += newTriangles[newLinks[fan + n]].area;
  }
  newVertices[i].fan = fan;
  newVertices[i].fanCount = count;
  newVertices[i].area = area / 3.0;
  newVertices[i].tangled = marks[i].tangled;
  newVertices[i].buried = marks[i].buried;
  if count > 0u {
    inherit(i);
  }
}

/** The last triangle before `t` that has the edge, or NONE. It looks through the smaller fan. */
fn earlierOn(ends: vec2u, t: u32) -> u32 {
  let hub = select(ends, ends.yx, newVertices[ends.y].fanCount < newVertices[ends.x].fanCount);
  var found = NONE;
  for (var n = 0u; n < newVertices[hub.x].fanCount && fanEntry(hub.x, n) < t; n++) {
    if any(newTriangles[fanEntry(hub.x, n)].corners == vec3u(hub.y)) {
      found = fanEntry(hub.x, n);
    }
  }
  return found;
}

/** The triangles on an edge are hinged each to the one before, however many there are. */
@compute @workgroup_size(WORKGROUP)
fn findHinges(@builtin(global_invocation_id) id: vec3u) {
  let t = id.x;
  if !isFilled(t) || !isRebuilding() {
    return;
  }
  let corners = newTriangles[t].corners;
  for (var k = 0u; k < 3u; k++) {
    let ends = endsOf(corners, k);
    let other = earlierOn(ends, t);
    if other != NONE {
      let h = atomicAdd(&ledger.hinges, 1u);
      let facing = sideOf(newTriangles[other].corners, ends);
      newHinges[h] = makeHinge(vec4u(ends, newTriangles[other].corners[facing], corners[k]));
      sides[3u * t + k].earlier = h;
      sides[3u * other + facing].later = h;
    }
  }
}

@compute @workgroup_size(WORKGROUP)
fn weighHinges(@builtin(global_invocation_id) id: vec3u) {
  let t = id.x;
  if !isFilled(t) || !isRebuilding() {
    return;
  }
  for (var k = 0u; k < 3u; k++) {
    let h = sides[3u * t + k].earlier;
    if h != NONE {
      weighHinge(h, vec2u(earlierOn(newHinges[h].corners.xy, t), t));
    }
  }
}

/** Where a vertex's next neighbour and next hinge go. While counting, they start from 0. */
struct Cursor {
  neighbour: u32,
  hinge: u32,
}

/** An edge is met once for each of its triangles, and counts at the first. */
fn listEdges(i: u32, cursor: ptr<function, Cursor>, writing: bool) {
  for (var n = 0u; n < 3u * newVertices[i].fanCount; n++) {
    let t = fanEntry(i, n / 3u);
    let ends = endsOf(newTriangles[t].corners, n % 3u);
    if any(ends == vec2u(i)) && sides[3u * t + n % 3u].earlier == NONE {
      if writing {
        newLinks[(*cursor).neighbour] = ends.x ^ ends.y ^ i;
      }
      (*cursor).neighbour++;
    }
  }
}

fn isListed(k: u32, start: u32, end: u32) -> bool {
  for (var slot = start; slot < end; slot++) {
    if newLinks[slot] == k {
      return true;
    }
  }
  return false;
}

/** A wing meets its hinge in one triangle. An end meets it in two, and counts it at the later. */
fn listHinges(i: u32, cursor: ptr<function, Cursor>, writing: bool) {
  for (var n = 0u; n < 6u * newVertices[i].fanCount; n++) {
    let t = fanEntry(i, n / 6u);
    let side = sides[3u * t + n % 3u];
    let isWing = newTriangles[t].corners[n % 3u] == i;
    let h = select(select(NONE, side.later, isWing), side.earlier, n % 6u < 3u);
    if h == NONE {
      continue;
    }
    let across = newHinges[h].corners.z ^ newHinges[h].corners.w ^ i;
    if writing {
      newLinks[(*cursor).hinge] = h;
    }
    (*cursor).hinge++;
    if isWing && !(writing && isListed(across, newVertices[i].neighbours, (*cursor).neighbour)) {
      if writing {
        newLinks[(*cursor).neighbour] = across;
      }
      (*cursor).neighbour++;
    }
  }
}

@compute @workgroup_size(WORKGROUP)
fn gatherNeighbours(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if i >= world.vertexCount || !isRebuilding() {
    return;
  }
  var counts = Cursor();
  listEdges(i, &counts, false);
  newVertices[i].edgeCount = counts.neighbour;
  listHinges(i, &counts, false);

  var cursor = Cursor(atomicAdd(&ledger.front, counts.neighbour), takeFromBack(counts.hinge));
  newVertices[i].neighbours = cursor.neighbour;
  newVertices[i].hinges = cursor.hinge;
  newVertices[i].hingeCount = counts.hinge;
  listEdges(i, &cursor, true);
  listHinges(i, &cursor, true);
  newVertices[i].neighbourCount = cursor.neighbour - newVertices[i].neighbours;
}
