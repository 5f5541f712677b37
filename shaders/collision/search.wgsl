// The neighbour search. It lists every edge, and every other pair of vertices that some move
// inside their balls could make close.
//
// The vertices sit in `order` as the leaves of a complete tree, whose boxes are refitted for each search.

import package::gpu::dispatch::WORKGROUP;
import package::gpu::numeric::{HUGE, largest, lengthSquared, roundoff};
import package::mesh::cloth::{fanOf, isVertex, neighbourOf, positions, vertices, world};
import package::mesh::order::order;
import package::collision::bounds::{boundSquared, boundsIn, boundsWithin, edgeSquares};
import package::collision::state::{PAIR_IS_EDGE, Pair, control, isDue, moves, pairs};
import package::collision::thickness::{isThin, thicknessBetween, thinAllowance, withThickness};

/** Children of a node. */
const BRANCHES = 8u;
const BRANCH_BITS = 3u;
/** A leaf lists its pairs when it has found this many, or all. */
const BATCH = 16u;
/** Keeps the search wider than the certificate's own margins. */
const SEARCH_MARGIN = 1.01;
/** R over the pair's local bound at rest. */
const REPULSION_OVER_BOUND = 1.13;
/** R is at most this much of the pair's rest distance, so that cloth at rest feels nothing. */
const REPULSION_OVER_REST = 0.8;
/** The solver's contacts reach this many times R. The soft phase acts only beyond that. */
const REACH_OVER_REPULSION = 1.125;
/** A pair within this much of R is crowded, and a collider stops pressing on it. */
const CROWDED = 0.9;

struct Node {
  low: vec3f,
  /** The longest that an edge of a triangle at these vertices can get. */
  longest: f32,
  high: vec3f,
  /** Their largest radius. */
  radius: f32,
}

/** The leaves, then each level above them. */
@group(0) @binding(26) var<storage, read_write> nodes: array<Node>;

fn emptyNode() -> Node {
  return Node(vec3f(HUGE), 0.0, vec3f(-HUGE), 0.0);
}

fn parentCount(count: u32) -> u32 {
  return (count + BRANCHES - 1u) / BRANCHES;
}

fn nodesAt(height: u32) -> u32 {
  return ((world.vertexCount - 1u) >> height) + 1u;
}

/** It also takes the bounds for standing still. A `guard` after that gives the soft phase its guards. */
@compute @workgroup_size(WORKGROUP)
fn fitLeaves(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= world.vertexCount || !isDue(0u) {
    return;
  }
  let i = order[id.x].vertex;
  if !isVertex(i) {
    nodes[id.x] = emptyNode();
    return;
  }
  var longest = 0.0;
  var bounds = vec2f();
  for (var n = 0u; n < vertices[i].fanCount; n++) {
    let c = fanOf(i, n);
    let squares = edgeSquares(mat3x3f(positions[c.x], positions[c.y], positions[c.z]));
    let radii = vec3f(moves[c.x].radius, moves[c.y].radius, moves[c.z].radius);
    // A move in the balls lengthens an edge by the radii of its ends at most.
    longest = max(longest, largest(sqrt(squares) + radii.yzx + radii.zxy));
    bounds = max(bounds, boundsIn(squares, c == vec3u(i)));
  }
  moves[i].bounds = bounds + thinAllowance(i);
  let slack = 4.0 * roundoff(abs(positions[i]) + abs(moves[i].anchor));
  nodes[id.x] = Node(positions[i], withThickness(i, longest) + slack, positions[i], moves[i].radius + slack);
}

/** Fits parent `n` of the `count` nodes from `start` on. */
fn fitParent(n: u32, start: u32, count: u32) {
  var parent = emptyNode();
  for (var k = n * BRANCHES; k < min(count, (n + 1u) * BRANCHES); k++) {
    let child = nodes[start + k];
    parent = Node(
      min(parent.low, child.low),
      max(parent.longest, child.longest),
      max(parent.high, child.high),
      max(parent.radius, child.radius),
    );
  }
  nodes[start + count + n] = parent;
}

@compute @workgroup_size(WORKGROUP)
fn fitParents(@builtin(global_invocation_id) id: vec3u) {
  if id.x < parentCount(world.vertexCount) && isDue(0u) {
    fitParent(id.x, 0u, world.vertexCount);
  }
}

/** The levels above those are small enough for one workgroup. */
@compute @workgroup_size(WORKGROUP)
fn fitTop(@builtin(local_invocation_index) thread: u32) {
  var start = world.vertexCount;
  for (var count = parentCount(start); count > BRANCHES; count = parentCount(count)) {
    for (var n = thread; n < parentCount(count) && isDue(0u); n += WORKGROUP) {
      fitParent(n, start, count);
    }
    storageBarrier();
    start += count;
  }
}

/** An island's anchors are one translation of it, so only the radii bring two vertices nearer. */
fn mayComeClose(leaf: Node, node: Node) -> bool {
  let gap = max(max(node.low - leaf.low, leaf.low - node.high), vec3f());
  let bound = sqrt(boundSquared(boundsWithin(leaf.longest), boundsWithin(node.longest)));
  let reach = SEARCH_MARGIN * (bound + leaf.radius + node.radius);
  return largest(gap) <= reach && lengthSquared(min(gap, vec3f(reach))) <= reach * reach;
}

fn restBounds(i: u32) -> vec2f {
  return boundsWithin(vertices[i].longestEdge);
}

/** R for two vertices that share no edge. With `most`, they feel nothing at rest. */
fn repulsionBetween(a: u32, b: u32, most: f32) -> f32 {
  // Inside a tangle, repulsion would hold the layers on their wrong sides.
  if isThin(a, b) || (vertices[a].tangled != 0u && vertices[b].tangled != 0u) {
    return 0.0;
  }
  let squared = boundSquared(restBounds(a), restBounds(b));
  let thickness = thicknessBetween(a, b);
  // A vertex rests in the hollow between three others, each √(2/3) B to its side.
  let asked = sqrt(thickness * thickness + squared * 2.0 / 3.0) / REACH_OVER_REPULSION;
  let wanted = max(REPULSION_OVER_BOUND * sqrt(squared), asked);
  return select(min(wanted, most), wanted, thickness > 0.0 && vertices[a].piece != vertices[b].piece);
}

fn storePair(slot: u32, a: u32, b: u32, flags: u32) {
  if slot >= arrayLength(&pairs) {
    return; // `commit` sees the count, and rejects the move.
  }
  var repulsion = REPULSION_OVER_REST * distance(vertices[a].rest, vertices[b].rest);
  if flags != PAIR_IS_EDGE {
    repulsion = repulsionBetween(a, b, repulsion);
    if distance(positions[a], positions[b]) < CROWDED * repulsion {
      moves[a].crowded = 1u;
      moves[b].crowded = 1u;
    }
  }
  pairs[slot] = Pair(a, b, flags, repulsion, vec3f(), 0.0);
}

fn isEdge(a: u32, b: u32) -> bool {
  for (var n = 0u; n < vertices[a].edgeCount; n++) {
    if neighbourOf(a, n) == b {
      return true;
    }
  }
  return false;
}

fn listEdges(i: u32) {
  var count = 0u;
  for (var n = 0u; n < vertices[i].edgeCount; n++) {
    count += u32(neighbourOf(i, n) > i);
  }
  var slot = atomicAdd(&control.pairCount, count);
  for (var n = 0u; n < vertices[i].edgeCount; n++) {
    if neighbourOf(i, n) > i {
      storePair(slot, i, neighbourOf(i, n), PAIR_IS_EDGE);
      slot++;
    }
  }
}

/** The leaves that a walk has found. Listing them waits, so that the threads of a group keep in step. */
var<private> nearby: array<u32, BATCH>;

fn listNearby(i: u32, found: u32) {
  var count = 0u;
  for (var n = 0u; n < found; n++) {
    let k = order[nearby[n]].vertex;
    nearby[count] = k;
    count += u32(!isEdge(i, k));
  }
  if count == 0u {
    return;
  }
  let first = atomicAdd(&control.pairCount, count);
  for (var n = 0u; n < count; n++) {
    storePair(first + n, min(i, nearby[n]), max(i, nearby[n]), 0u);
  }
}

/** Each leaf looks only at the leaves after it, so a pair is listed once. */
@compute @workgroup_size(WORKGROUP)
fn search(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= world.vertexCount || !isDue(0u) || !isVertex(order[id.x].vertex) {
    return;
  }
  let i = order[id.x].vertex;
  listEdges(i);

  // A walk with no stack. A node of the current level has 2^`height` leaves.
  let leaf = nodes[id.x];
  var height = 0u;
  var start = 0u;
  var index = id.x;
  var descend = false;
  for (var ended = false; !ended;) {
    var found = 0u;
    while found < BATCH {
      if descend {
        height -= BRANCH_BITS;
        start -= nodesAt(height);
        index *= BRANCHES;
      } else {
        index++;
        ended = index >= nodesAt(height);
        if ended {
          break;
        }
        while index % BRANCHES == 0u {
          start += nodesAt(height);
          height += BRANCH_BITS;
          index /= BRANCHES;
        }
      }
      let near = mayComeClose(leaf, nodes[start + index]);
      descend = near && height > 0u;
      nearby[found] = index;
      found += u32(near && height == 0u);
    }
    listNearby(i, found);
  }
}
