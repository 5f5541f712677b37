// Derives from the triangles who is next to whom: at load, and after each batch of splits and merges.
//
// Atomics decide only where a list is stored. Its order comes from the triangles' numbers, so every
// run adds forces in the same order.

import package::geometry::numeric::HUGE;
import package::gpu::dispatch::WORKGROUP;
import package::state::cloth::{Across, Hinge, NONE, fabrics, restLengthOf, world};
import package::state::edit::{endsOf, fanEntry, handedOut, isFilled, isRebuilding, ledger, newHinges, newLinks, newStencils};
import package::state::edit::{newTriangles, newVertices, sideOf};
import package::state::hinges::{makeHinge, sides, weighHinge};

/** No split goes deeper than this. */
const DEEPEST_SPLIT = 6u;

/** What the CPU says of a vertex. */
struct Mark {
  pin: u32,
  /** 1 if that pin grabs. It then holds no split, since it knows only where it took the loaded vertices. */
  grabs: u32,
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
    atomicStore(&ledger.links, 0u);
    atomicStore(&ledger.stencils, 0u);
    atomicStore(&ledger.hinges, 0u);
  }
  for (var k = 0u; k < 3u && isFilled(id.x); k++) {
    let corner = 3u * id.x + k;
    sides[corner].next = atomicExchange(&chains[newTriangles[id.x].corners[k]], corner + 1u);
    sides[corner].earlier = NONE;
    sides[corner].later = NONE;
  }
}

/** Gives a vertex a third of each of its triangles, and what else follows from their fabrics. */
fn weighVertex(i: u32) {
  var sum = vec2f();
  var ratios = vec2f(HUGE, 0);
  for (var n = 0u; n < newVertices[i].fanCount; n++) {
    let triangle = newTriangles[fanEntry(i, n)];
    let fabric = fabrics[triangle.fabric];
    sum += fabric.restScale * fabric.restScale * triangle.area * vec2f(1, fabric.density);
    for (var k = 0u; k < 3u; k++) {
      let ends = endsOf(triangle.corners, k);
      let loaded = distance(newVertices[ends.x].rest, newVertices[ends.y].rest);
      let ratio = fabric.restScale * select(1.0, restLengthOf(triangle, k) / loaded, fabric.isFlat != 0u);
      ratios = select(vec2f(min(ratios.x, ratio), max(ratios.y, ratio)), ratios, triangle.corners[k] == i);
    }
    if n == 0u {
      newVertices[i].fabric = triangle.fabric;
    }
  }
  newVertices[i].area = sum.x / 3.0;
  newVertices[i].mass = sum.y / 3.0;
  newVertices[i].restRatios = ratios;
}

/** A new density or scale needs no rebuild either. */
@compute @workgroup_size(WORKGROUP)
fn weighVertices(@builtin(global_invocation_id) id: vec3u) {
  if id.x < world.vertexCount {
    weighVertex(id.x);
  }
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
  newVertices[i].pin = select(pin, 0u, ancestor != i && marks[ancestor].grabs != 0u);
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
  let fan = atomicAdd(&ledger.links, count);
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
  newVertices[i].fan = fan;
  newVertices[i].fanCount = count;
  weighVertex(i);
  newVertices[i].tangled = marks[i].tangled;
  newVertices[i].buried = marks[i].buried;
  if count > 0u {
    inherit(i);
  }
}

/**
 * Of the other triangles on an edge: the last before `t`, and one after it. Either may be NONE.
 * It looks through the smaller fan.
 */
fn othersOn(ends: vec2u, t: u32) -> vec2u {
  let hub = select(ends, ends.yx, newVertices[ends.y].fanCount < newVertices[ends.x].fanCount);
  var found = vec2u(NONE);
  for (var n = 0u; n < newVertices[hub.x].fanCount; n++) {
    let other = fanEntry(hub.x, n);
    if any(newTriangles[other].corners == vec3u(hub.y)) {
      found = select(found, vec2u(other), vec2(other < t, t < other));
    }
  }
  return found;
}

@compute @workgroup_size(WORKGROUP)
fn findHinges(@builtin(global_invocation_id) id: vec3u) {
  let t = id.x;
  if !isFilled(t) || !isRebuilding() {
    return;
  }
  for (var k = 0u; k < 3u; k++) {
    let ends = endsOf(newTriangles[t].corners, k);
    let others = othersOn(ends, t);
    if others.x != NONE {
      let h = atomicAdd(&ledger.hinges, 1u);
      newHinges[h] = makeHinge(ends, vec2u(others.x, t));
      sides[3u * t + k].earlier = h;
      sides[3u * others.x + sideOf(newTriangles[others.x].corners, ends)].later = h;
    } else if others.y == NONE {
      let h = atomicAdd(&ledger.hinges, 1u);
      newHinges[h] = makeHinge(ends, vec2u(t, NONE));
      sides[3u * t + k].later = h;
    }
  }
}

@compute @workgroup_size(WORKGROUP)
fn weighHinges(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= world.hingeCount || !isRebuilding() {
    return;
  }
  if id.x < handedOut.x {
    weighHinge(id.x);
  } else {
    newHinges[id.x] = Hinge();
  }
}

/** Where the next entry of each of a vertex's lists goes. While counting, they start from 0. */
struct Cursor {
  neighbour: u32,
  end: u32,
  wing: u32,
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

/** A wing meets its hinge in one triangle. An end may meet it in two, and counts it in the left. */
fn listHinges(i: u32, cursor: ptr<function, Cursor>, writing: bool) {
  for (var n = 0u; n < 6u * newVertices[i].fanCount; n++) {
    let t = fanEntry(i, n / 6u);
    let side = sides[3u * t + n % 3u];
    let isRight = n % 6u < 3u;
    let h = select(side.later, side.earlier, isRight);
    if h == NONE {
      continue;
    }
    let c = newHinges[h].corners;
    let isWing = newTriangles[t].corners[n % 3u] == i;
    if isWing && newHinges[h].faces.y != NONE {
      if writing {
        newStencils[(*cursor).wing] = Across(c.z ^ c.w ^ i, 2u * h + u32(isRight));
      }
      (*cursor).wing++;
    } else if !isWing && !isRight {
      if writing {
        newStencils[(*cursor).end] = Across(c.x ^ c.y ^ i, 2u * h + u32(c.y == i));
      }
      (*cursor).end++;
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
  listHinges(i, &counts, false);

  let stencil = atomicAdd(&ledger.stencils, counts.end + counts.wing);
  var cursor = Cursor(atomicAdd(&ledger.links, counts.neighbour), stencil, stencil + counts.end);
  newVertices[i].neighbours = cursor.neighbour;
  newVertices[i].edgeCount = counts.neighbour;
  newVertices[i].stencil = stencil;
  newVertices[i].endCount = counts.end;
  newVertices[i].wingCount = counts.wing;
  listEdges(i, &cursor, true);
  listHinges(i, &cursor, true);
}
