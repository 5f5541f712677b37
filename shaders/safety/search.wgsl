// Opens a collision step. It copies what is proposed, and lists every edge, and every other pair of
// vertices that some move inside their balls could make close.

import package::geometry::numeric::{TINY, largest, lengthSquared, toOrdered};
import package::gpu::dispatch::{WORKGROUP, argument};
import package::gpu::workgroup::{maximumFor, raiseInGroup};
import package::state::cloth::{isEdge, isVertex, neighbourOf, othersInFan, positionOf, vertices, world};
import package::state::order::order;
import package::state::proposal::{ISLANDS, candidates, isDue, plan};
import package::state::thickness::{guardedGap, searchedGap};
import package::safety::tree::{BRANCHES, Extreme, extremes, firstLowestNode, fit, fitAbove, nodeAfter, placeOf};
import package::safety::bounds::{boundsIn, boundsWithin, edgeSquares, localBound, nearestOnWay};
import package::safety::collider_guards::openCollider;
import package::safety::margins::{FARTHEST, SEARCH_MARGIN, pointOr, roundoff, within};
import package::safety::storage::{FLAG, Path, demand, pairs, paths, proof, tight};

/** `argument` is 1 if the mesh has changed since the last collision step, which then has to run. */
fn isOpening() -> bool {
  return argument == 1u || isDue(0u);
}

fn radiusOf(i: u32) -> f32 {
  return abs(within(vec3f(candidates[i].radius, 0, 0), FARTHEST).x);
}

fn lookahead() -> f32 {
  return max(within(vec3f(plan.lookahead, 0, 0), 1e3).x, 1.0);
}

fn checkedAnchor(i: u32) -> vec3f {
  return pointOr(candidates[i].anchor, positionOf(i));
}

/** Each path starts out as no move. A leaf bounds what any move that ends in the ball can do. */
@compute @workgroup_size(WORKGROUP)
fn fitLeaves(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= world.vertexCount || !isOpening() {
    return;
  }
  let i = order[id.x].vertex;
  let anchor = checkedAnchor(i);
  var longest = 0.0;
  var bounds = vec2f();
  for (var n = 0u; n < vertices[i].fanCount; n++) {
    let k = othersInFan(i, n);
    let before = edgeSquares(positionOf(i), positionOf(k.x), positionOf(k.y));
    let squares = max(before, edgeSquares(anchor, checkedAnchor(k.x), checkedAnchor(k.y)));
    let radii = vec3f(radiusOf(i), radiusOf(k.x), radiusOf(k.y));
    // A move in the balls lengthens an edge by the radii of its ends at most.
    longest = max(longest, largest(sqrt(squares) + radii.yzx + radii.zxy));
    bounds = max(bounds, boundsIn(before));
  }
  let island = plan.members[vertices[i].part].island % ISLANDS;
  let far = anchor + (lookahead() - 1.0) * (anchor - positionOf(i));
  let slack = 4.0 * roundoff(abs(positionOf(i)) + abs(far));
  paths[i] = Path(positionOf(i), radiusOf(i), anchor, island, bounds + guardedGap(i) * guardedGap(i));
  let widened = length(vec2f(longest, 2.0 * max(guardedGap(i), searchedGap(i))));
  extremes[id.x] = Extreme(positionOf(i), select(0.0, widened + slack + TINY, isVertex(i)), far, radiusOf(i) + slack);
}

@compute @workgroup_size(WORKGROUP)
fn fitLowest(@builtin(global_invocation_id) id: vec3u) {
  if isOpening() {
    fit(firstLowestNode() + id.x, BRANCHES * id.x, BRANCHES, world.vertexCount);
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
  for (var k = 0u; k < 6u; k++) {
    atomicStore(&proof.islands[thread].box[k], 0u);
  }
  if thread < world.colliderCount {
    openCollider(thread);
  }
}

/** No bound exceeds (L₁ + L₂)/√3. So pairs between two padded boxes are clear, whatever fraction each side takes. */
fn widenIsland(place: u32) {
  let first = paths[order[place - place % WORKGROUP].vertex].island;
  let leaf = extremes[place];
  let path = paths[order[place].vertex];
  let padding = SEARCH_MARGIN * (leaf.radius + 0.5774 * leaf.longest);
  let box = mat2x3f(padding + max(leaf.near, path.anchor), padding - min(leaf.near, path.anchor));
  for (var k = 0u; k < 6u && place < world.vertexCount && leaf.longest > 0.0; k++) {
    if path.island == first {
      raiseInGroup(k, toOrdered(box[k / 3u][k % 3u]));
    } else {
      atomicMax(&proof.islands[path.island].box[k], toOrdered(box[k / 3u][k % 3u]));
    }
  }
  let most = maximumFor(place % WORKGROUP);
  if most > 0u {
    atomicMax(&proof.islands[first].box[place % WORKGROUP], most);
  }
}

/** Seen from the leaf's vertex, those of the node go straight from one of its boxes to the other, but for the radii. */
fn mayComeClose(leaf: Extreme, places: vec2u) -> bool {
  let node = extremes[places.x];
  let ahead = min(node.near - leaf.near, node.far - leaf.far);
  let gap = max(max(ahead, min(leaf.near - extremes[places.y].near, leaf.far - extremes[places.y].far)), vec3f());
  let bound = localBound(boundsWithin(leaf.longest), boundsWithin(node.longest));
  let reach = SEARCH_MARGIN * (bound + leaf.radius + node.radius);
  return largest(gap) <= reach && lengthSquared(min(gap, vec3f(reach))) <= reach * reach;
}

/** The same for two leaves, along their very ways. Past the anchors the radii are left out, as the proof needs none of that. */
fn comesClose(a: Extreme, b: Extreme) -> bool {
  let start = b.near - a.near;
  let change = b.far - a.far - start;
  let bound = SEARCH_MARGIN * localBound(boundsWithin(a.longest), boundsWithin(b.longest));
  let reach = bound + SEARCH_MARGIN * (a.radius + b.radius);
  return nearestOnWay(start, change / lookahead()) <= reach || nearestOnWay(start, change) <= bound;
}

/** Vertices wait here until there are enough to list, so that the threads of a group keep in step. */
const BATCH = 16u;
var<private> found: array<u32, BATCH>;

/** Lists `i` with the first `count` that were found. */
fn listFound(i: u32, count: u32, flag: u32) {
  if count > 0u {
    let first = atomicAdd(&proof.pairCount, count);
    for (var n = 0u; n < count && demand(first + n < arrayLength(&pairs)); n++) {
      pairs[first + n] = vec2u(min(i, found[n]), max(i, found[n]) | flag);
    }
  }
}

/** Each leaf looks only at the leaves after it, so a pair is listed once. */
@compute @workgroup_size(WORKGROUP)
fn search(@builtin(global_invocation_id) id: vec3u) {
  if world.partCount > 1u {
    widenIsland(id.x);
  }
  if id.x >= world.vertexCount || proof.isOpen == 0u || !isVertex(order[id.x].vertex) {
    return;
  }
  let i = order[id.x].vertex;
  let leaf = extremes[id.x];
  atomicStore(&tight[i], 0u);
  for (var n = 0u; n < vertices[i].edgeCount;) {
    var count = 0u;
    for (; n < vertices[i].edgeCount && count < BATCH; n++) {
      found[count] = neighbourOf(i, n);
      count += u32(found[count] > i);
    }
    listFound(i, count, FLAG);
  }
  let firstLeaf = BRANCHES * firstLowestNode() + 1u;
  for (var node = nodeAfter(firstLeaf + id.x); node != 0u;) {
    var count = 0u;
    while count < BATCH && node != 0u {
      let isLeaf = node >= firstLeaf;
      found[count] = node - firstLeaf;
      let isNear = mayComeClose(leaf, select(placeOf(node) + vec2u(0, 1), vec2u(node - firstLeaf), isLeaf));
      count += u32(isNear && isLeaf && node - firstLeaf < world.vertexCount);
      node = select(nodeAfter(node), BRANCHES * node + 1u, isNear && !isLeaf);
    }
    var kept = 0u;
    for (var n = 0u; n < count; n++) {
      let other = found[n];
      found[kept] = order[other].vertex;
      kept += u32(extremes[other].longest > 0.0 && !isEdge(i, found[kept]) && comesClose(leaf, extremes[other]));
    }
    listFound(i, kept, 0u);
  }
}
