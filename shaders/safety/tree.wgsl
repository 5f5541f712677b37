// A box tree over the vertex slots. They sit in `order` as the leaves of a complete tree, which is
// refitted for each search. Each number of a node bounds those of the leaves under it.

import package::geometry::numeric::HUGE;
import package::state::cloth::world;

/** Children of a node. */
const BRANCHES = 8u;
const BRANCH_BITS = 3u;

struct Node {
  low: vec3f,
  /** The longest that an edge of a triangle at these vertices can get. */
  longest: f32,
  high: vec3f,
  /** The largest radius of their balls. */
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

/** Fits parent `n`, if there is one, of the `count` nodes from `start` on. */
fn fitParent(n: u32, start: u32, count: u32) {
  if n >= parentCount(count) {
    return;
  }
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

/** The levels above the leaves' parents are small enough for one workgroup, all of whose `threads` call this. */
fn fitAbove(thread: u32, threads: u32, isNeeded: bool) {
  var start = world.vertexCount;
  for (var count = parentCount(start); count > BRANCHES; count = parentCount(count)) {
    for (var n = thread; n < parentCount(count) && isNeeded; n += threads) {
      fitParent(n, start, count);
    }
    storageBarrier();
    start += count;
  }
}

/** A walk with no stack. It stands on node `start + index`, which has 2^`height` leaves. */
struct NodeWalk {
  height: u32,
  start: u32,
  index: u32,
  /** The walker sets this to go on into the node's children. */
  isNear: bool,
  hasEnded: bool,
}

/** A walk over the leaves that come after `leaf`. */
fn walkAfter(leaf: u32) -> NodeWalk {
  return NodeWalk(0u, 0u, leaf, false, false);
}

fn nodesAt(height: u32) -> u32 {
  return ((world.vertexCount - 1u) >> height) + 1u;
}

/** Goes to the next node, if there is one. */
fn stepOn(walk: ptr<function, NodeWalk>) -> bool {
  if 0u < (*walk).height && (*walk).isNear {
    (*walk).height -= BRANCH_BITS;
    (*walk).start -= nodesAt((*walk).height);
    (*walk).index *= BRANCHES;
  } else {
    (*walk).index++;
    (*walk).hasEnded = (*walk).index >= nodesAt((*walk).height);
    while !(*walk).hasEnded && (*walk).index % BRANCHES == 0u {
      (*walk).start += nodesAt((*walk).height);
      (*walk).height += BRANCH_BITS;
      (*walk).index /= BRANCHES;
    }
  }
  return !(*walk).hasEnded;
}
