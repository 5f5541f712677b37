// The neighbour search. It lists every edge, and every other pair of vertices that some move
// inside their balls could make close.
//
// The vertices sit in a fixed order as the leaves of a complete tree, whose boxes are refitted for
// each search. A poor order costs time and never a pair.

import package::gpu::dispatch::{WORKGROUP, turn};
import package::gpu::numeric::{HUGE, largest, lengthSquared, roundoff};
import package::mesh::cloth::{fanOf, isVertex, neighbourOf, positions, vertices, world};
import package::collision::bounds::{boundSquared, boundsWithin};
import package::collision::state::{PAIR_IS_EDGE, Pair, control, isDue, moves, pairs};
import package::collision::thickness::{isThin, thicknessBetween, withThickness};

/** Children of a node. */
const BRANCHES = 8u;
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
/** The vertex at each leaf. */
@group(0) @binding(27) var<storage, read> order: array<u32>;

fn emptyNode() -> Node {
  return Node(vec3f(HUGE), 0.0, vec3f(-HUGE), 0.0);
}

fn parentCount(count: u32) -> u32 {
  return (count + BRANCHES - 1u) / BRANCHES;
}

/** A move in the balls lengthens an edge by the radii of its ends at most. */
fn longestAfterMove(a: u32, b: u32) -> f32 {
  return distance(positions[a], positions[b]) + moves[a].radius + moves[b].radius;
}

@compute @workgroup_size(WORKGROUP)
fn fitLeaves(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= world.vertexCount || !isDue(0u) {
    return;
  }
  let i = order[id.x];
  if !isVertex(i) {
    nodes[id.x] = emptyNode();
    return;
  }
  var longest = 0.0;
  for (var n = 0u; n < vertices[i].fanCount; n++) {
    let c = fanOf(i, n);
    longest = max(longest, longestAfterMove(c.x, c.y));
    longest = max(longest, max(longestAfterMove(c.y, c.z), longestAfterMove(c.z, c.x)));
  }
  let slack = 4.0 * roundoff(abs(positions[i]) + abs(moves[i].anchor));
  nodes[id.x] = Node(positions[i], withThickness(i, longest) + slack, positions[i], moves[i].radius + slack);
}

/** Fits the parents of level `turn`. */
@compute @workgroup_size(WORKGROUP)
fn fitParents(@builtin(global_invocation_id) id: vec3u) {
  var start = 0u;
  var count = world.vertexCount;
  for (var level = 0u; level < turn; level++) {
    start += count;
    count = parentCount(count);
  }
  if id.x >= parentCount(count) || !isDue(0u) {
    return;
  }
  var parent = emptyNode();
  for (var n = id.x * BRANCHES; n < min(count, (id.x + 1u) * BRANCHES); n++) {
    let child = nodes[start + n];
    parent = Node(
      min(parent.low, child.low),
      max(parent.longest, child.longest),
      max(parent.high, child.high),
      max(parent.radius, child.radius),
    );
  }
  nodes[start + count + id.x] = parent;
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

fn addPair(a: u32, b: u32, flags: u32) {
  let slot = atomicAdd(&control.pairCount, 1u);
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

/** Each leaf looks only at the leaves after it, so a pair is listed once. */
@compute @workgroup_size(WORKGROUP)
fn search(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= world.vertexCount || !isDue(0u) || !isVertex(order[id.x]) {
    return;
  }
  let i = order[id.x];
  for (var n = 0u; n < vertices[i].edgeCount; n++) {
    if neighbourOf(i, n) > i {
      addPair(i, neighbourOf(i, n), PAIR_IS_EDGE);
    }
  }

  // A walk with no stack. `leaves` is how many leaves a node of the current level has.
  let leaf = nodes[id.x];
  var leaves = 1u;
  var start = 0u;
  var count = world.vertexCount;
  var index = id.x;
  var descend = false;
  loop {
    if descend {
      leaves /= BRANCHES;
      count = (world.vertexCount + leaves - 1u) / leaves;
      start -= count;
      index *= BRANCHES;
    } else {
      index++;
      if index >= count {
        break;
      }
      while index % BRANCHES == 0u {
        leaves *= BRANCHES;
        start += count;
        count = parentCount(count);
        index /= BRANCHES;
      }
    }
    let near = mayComeClose(leaf, nodes[start + index]);
    descend = near && leaves > 1u;
    if near && leaves == 1u && !isEdge(i, order[index]) {
      addPair(min(i, order[index]), max(i, order[index]), 0u);
    }
  }
}
