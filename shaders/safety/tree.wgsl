// A box tree over the vertex slots, which is refitted for each search. It is a heap: the root is node 0, and the
// children of node n are 8n + 1 to 8n + 8. The children of the lowest nodes are the leaves, which follow `order`.

import package::geometry::numeric::HUGE;
import package::state::cloth::world;

const BRANCHES = 8u;

/** A leaf, or the low or the high corner of the boxes around several. */
struct Extreme {
  /** Where it is, and where the search follows it to. */
  near: vec3f,
  /** The longest that an edge of a triangle at these vertices can get. It is 0 for no vertex. */
  longest: f32,
  far: vec3f,
  /** The largest radius of their balls. */
  radius: f32,
}

/** The leaves, and then two corners for each node. */
@group(0) @binding(26) var<storage, read_write> extremes: array<Extreme>;

fn firstLowestNode() -> u32 {
  var first = 1u;
  while BRANCHES * ((BRANCHES - 1u) * first + 1u) < world.vertexCount {
    first = BRANCHES * first + 1u;
  }
  return first;
}

/** Where the low corner of node `n` is. The high one follows it. */
fn placeOf(n: u32) -> u32 {
  return world.vertexCount + 2u * n;
}

/** Fits node `n` around the corners from `start` on: leaves, or those of nodes. The ones from `end` on do not exist. */
fn fit(n: u32, start: u32, count: u32, end: u32) {
  var low = Extreme(vec3f(HUGE), 0.0, vec3f(HUGE), 0.0);
  var high = Extreme(vec3f(-HUGE), 0.0, vec3f(-HUGE), 0.0);
  for (var k = start; k < min(start + count, end); k++) {
    let e = extremes[k];
    if e.longest > 0.0 {
      low = Extreme(min(low.near, e.near), max(low.longest, e.longest), min(low.far, e.far), max(low.radius, e.radius));
      high = Extreme(max(high.near, e.near), low.longest, max(high.far, e.far), 0.0);
    }
  }
  if placeOf(n) < arrayLength(&extremes) {
    extremes[placeOf(n)] = low;
    extremes[placeOf(n) + 1u] = high;
  }
}

/** The levels above the lowest are small enough for one workgroup, all of whose `threads` call this. */
fn fitAbove(thread: u32, threads: u32, isNeeded: bool) {
  for (var end = firstLowestNode(); end > 1u; end /= BRANCHES) {
    for (var n = end / BRANCHES + thread; n < end && isNeeded; n += threads) {
      fit(n, placeOf(BRANCHES * n + 1u), 2u * BRANCHES, arrayLength(&extremes));
    }
    storageBarrier();
  }
}

/** The next node of a walk with no stack that leaves out the children of `n`. It is 0 at the end. */
fn nodeAfter(n: u32) -> u32 {
  var next = n + 1u;
  while next % BRANCHES == 1u {
    next /= BRANCHES;
  }
  return next;
}
