// Opens a collision step. It copies what is proposed, and lists every edge, and every other pair of
// vertices that some move inside their balls could make close.

import package::geometry::numeric::{largest, lengthSquared, toOrdered};
import package::gpu::dispatch::{WORKGROUP, argument};
import package::state::cloth::{isEdge, isVertex, neighbourOf, othersInFan, positions, vertices, world};
import package::state::order::order;
import package::state::proposal::{ISLANDS, candidates, isDue, plan};
import package::state::thickness::{guardedGap, searchedGap};
import package::safety::tree::{Node, emptyNode, fitAbove, fitParent, nodes, stepOn, walkAfter};
import package::safety::bounds::{boundsIn, boundsWithin, edgeSquares, localBound};
import package::safety::collider_guards::openCollider;
import package::safety::margins::{FARTHEST, SEARCH_MARGIN, roundoff, within};
import package::safety::storage::{PAIR_IS_EDGE, Pair, Path, demand, pairs, paths, proof, tight};

/** `argument` is 1 if the mesh has changed since the last collision step, which then has to run. */
fn isOpening() -> bool {
  return argument == 1u || isDue(0u);
}

fn radiusOf(i: u32) -> f32 {
  return abs(within(vec3f(candidates[i].radius, 0, 0), FARTHEST).x);
}

/** Each path starts out as the move to the anchor. A leaf bounds what any other move in the ball can do. */
@compute @workgroup_size(WORKGROUP)
fn fitLeaves(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= world.vertexCount || !isOpening() {
    return;
  }
  let i = order[id.x].vertex;
  var longest = 0.0;
  var bounds = vec2f();
  for (var n = 0u; n < vertices[i].fanCount; n++) {
    let k = othersInFan(i, n);
    let squares = edgeSquares(positions[i], positions[k.x], positions[k.y]);
    let radii = vec3f(radiusOf(i), radiusOf(k.x), radiusOf(k.y));
    // A move in the balls lengthens an edge by the radii of its ends at most.
    longest = max(longest, largest(sqrt(squares) + radii.yzx + radii.zxy));
    bounds = max(bounds, boundsIn(squares));
  }
  let island = plan.members[vertices[i].part].island % ISLANDS;
  let anchor = positions[i] + within(plan.members[island].drift, FARTHEST);
  let slack = 4.0 * roundoff(abs(positions[i]) + abs(anchor));
  paths[i] = Path(anchor, radiusOf(i), bounds + guardedGap(i) * guardedGap(i), island);
  let widened = length(vec2f(longest, 2.0 * max(guardedGap(i), searchedGap(i))));
  nodes[id.x] = emptyNode();
  if isVertex(i) {
    nodes[id.x] = Node(positions[i], widened + slack, positions[i], radiusOf(i) + slack);
  }
}

@compute @workgroup_size(WORKGROUP)
fn fitParents(@builtin(global_invocation_id) id: vec3u) {
  if isOpening() {
    fitParent(id.x, 0u, world.vertexCount);
  }
}

/** One workgroup fits the rest of the tree, and starts the proof afresh. */
@compute @workgroup_size(ISLANDS)
fn open(@builtin(local_invocation_index) thread: u32) {
  fitAbove(thread, ISLANDS, isOpening());
  if thread == 0u {
    proof.isOpen = u32(isOpening());
  }
  if !isOpening() {
    return;
  }
  atomicStore(&proof.isRejected, 0u);
  atomicStore(&proof.pairCount, 0u);
  atomicStore(&proof.guardCount, 0u);
  atomicStore(&proof.colliderGuardCount, 0u);
  atomicStore(&proof.triedGuards, 0u);
  atomicStore(&proof.deepestCut, 0u);
  atomicStore(&proof.islands[thread].cut, 0u);
  proof.islands[thread].drift = within(plan.members[thread].drift, FARTHEST);
  for (var k = 0u; k < 6u; k++) {
    atomicStore(&proof.islands[thread].box[k], 0u);
  }
  if thread < world.colliderCount {
    openCollider(thread);
  }
}

/** No bound exceeds (L₁ + L₂)/√3. So pairs between two padded boxes are clear, whatever fraction each side takes. */
fn widenIsland(i: u32, leaf: Node) {
  let padding = SEARCH_MARGIN * (leaf.radius + 0.5774 * leaf.longest);
  let box = mat2x3f(padding + max(leaf.low, paths[i].end), padding - min(leaf.low, paths[i].end));
  for (var k = 0u; k < 6u; k++) {
    if toOrdered(box[k / 3u][k % 3u]) > atomicLoad(&proof.islands[paths[i].island].box[k]) {
      atomicMax(&proof.islands[paths[i].island].box[k], toOrdered(box[k / 3u][k % 3u]));
    }
  }
}

/** An island's anchors are one translation of it, so only the radii bring two of its vertices nearer. */
fn mayComeClose(leaf: Node, node: Node) -> bool {
  let gap = max(max(node.low - leaf.low, leaf.low - node.high), vec3f());
  let bound = localBound(boundsWithin(leaf.longest), boundsWithin(node.longest));
  let reach = SEARCH_MARGIN * (bound + leaf.radius + node.radius);
  return largest(gap) <= reach && lengthSquared(min(gap, vec3f(reach))) <= reach * reach;
}

/** Vertices wait here until there are enough to list, so that the threads of a group keep in step. */
const BATCH = 16u;
var<private> found: array<u32, BATCH>;

/** Lists `i` with the first `count` that were found: with its neighbours for PAIR_IS_EDGE, and else with the others. */
fn listFound(i: u32, count: u32, flags: u32) {
  var kept = 0u;
  for (var n = 0u; n < count; n++) {
    found[kept] = found[n];
    kept += u32(flags == PAIR_IS_EDGE || !isEdge(i, found[n]));
  }
  if kept > 0u {
    let first = atomicAdd(&proof.pairCount, kept);
    for (var n = 0u; n < kept && demand(first + n < arrayLength(&pairs)); n++) {
      pairs[first + n] = Pair(min(i, found[n]), max(i, found[n]), flags);
    }
  }
}

/** Each leaf looks only at the leaves after it, so a pair is listed once. */
@compute @workgroup_size(WORKGROUP)
fn search(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= world.vertexCount || proof.isOpen == 0u || !isVertex(order[id.x].vertex) {
    return;
  }
  let i = order[id.x].vertex;
  let leaf = nodes[id.x];
  atomicStore(&tight[i], 0u);
  if world.partCount > 1u {
    widenIsland(i, leaf);
  }
  for (var n = 0u; n < vertices[i].edgeCount;) {
    var count = 0u;
    for (; n < vertices[i].edgeCount && count < BATCH; n++) {
      found[count] = neighbourOf(i, n);
      count += u32(found[count] > i);
    }
    listFound(i, count, PAIR_IS_EDGE);
  }
  for (var walk = walkAfter(id.x); !walk.hasEnded;) {
    var count = 0u;
    while count < BATCH && stepOn(&walk) {
      walk.isNear = mayComeClose(leaf, nodes[walk.start + walk.index]);
      found[count] = walk.index;
      count += u32(walk.isNear && walk.height == 0u);
    }
    for (var n = 0u; n < count; n++) {
      found[n] = order[found[n]].vertex;
    }
    listFound(i, count, 0u);
  }
}
