// A box tree over the vertex slots. They sit in `order` as the leaves of a complete tree, which is
// refitted for each search. Each number of a node bounds those of the leaves under it.

import package::geometry::numeric::HUGE;
import package::state::cloth::world;

/** Children of a node. */
const BRANCHES = 8u;
const BRANCH_BITS = 3u;

/** A vertex, or the low or the high corner of the boxes around several. */
struct Extreme {
  /** Where it is, and where the search follows it to. */
  near: vec3f,
  /** The longest that an edge of a triangle at these vertices can get. It is 0 for none. */
  longest: f32,
  far: vec3f,
  /** The largest radius of their balls. */
  radius: f32,
}

/** The leaves, each one corner, then each level above them, with two for a node. */
@group(0) @binding(26) var<storage, read_write> nodes: array<Extreme>;

/** Where the low and the high corner of node `n` are. */
fn placesOf(n: u32) -> vec2u {
  return select(2u * n - world.vertexCount + vec2u(0u, 1u), vec2u(n), n < world.vertexCount);
}

fn parentCount(count: u32) -> u32 {
  return (count + BRANCHES - 1u) / BRANCHES;
}

/** Fits parent `n`, if there is one, of the `count` nodes from `start` on. */
fn fitParent(n: u32, start: u32, count: u32) {
  if n >= parentCount(count) {
    return;
  }
  var low = Extreme(vec3f(HUGE), 0.0, vec3f(HUGE), 0.0);
  var high = Extreme(vec3f(-HUGE), 0.0, vec3f(-HUGE), 0.0);
  for (var k = n * BRANCHES; k < min(count, (n + 1u) * BRANCHES); k++) {
    let a = nodes[placesOf(start + k).x];
    let b = nodes[placesOf(start + k).y];
    if a.longest > 0.0 {
      low = Extreme(min(low.near, a.near), max(low.longest, a.longest), min(low.far, a.far), max(low.radius, a.radius));
      high = Extreme(max(high.near, b.near), 0.0, max(high.far, b.far), 0.0);
    }
  }
  nodes[placesOf(start + count + n).x] = low;
  nodes[placesOf(start + count + n).y] = high;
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
