// Examines the candidates: `measure` makes them the ends of the paths, and `guard` lists a guard for
// every two primitives that the distance bounds cannot keep apart along those paths.

import package::geometry::pose::movePartly;
import package::geometry::separation::separatingPlane;
import package::gpu::dispatch::{WORKGROUP, argument, threadCount};
import package::gpu::workgroup::fromFirstThread;
import package::state::cloth::{NONE, fanOf, isVertex, neighbourOf, othersInFan, positionOf, positionsOf, vertices, world};
import package::state::proposal::{candidates, isDue, plan};
import package::state::thickness::{guardedGap, isWatched};
import package::safety::bounds::{boundsIn, clearance, edgeSquares};
import package::safety::certificate::{gapFloorFor, marginAround, separationOf};
import package::safety::margins::{LENGTH_MARGIN, TIGHT, isFinite, roundoff, within};
import package::safety::storage::{FLAG, demand, guards, pairs, paths, proof};

/** `argument` numbers the examinations of a collision step. Number 0 cannot be skipped. */
fn isExamining() -> bool {
  return proof.isOpen != 0u && (argument == 0u || isDue(argument));
}

/** Outside its ball the search proves nothing, so such a candidate is replaced by the anchor. */
fn endOf(i: u32) -> vec3f {
  let point = candidates[i].point;
  return select(paths[i].anchor, point, isFinite(point) && distance(point, paths[i].anchor) <= paths[i].radius);
}

@compute @workgroup_size(WORKGROUP)
fn measure(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if !isExamining() {
    return;
  }
  if i == 0u {
    proof.examination = argument;
    proof.earlierGuards = atomicLoad(&proof.guardCount);
  }
  if i < world.colliderCount {
    let kept = saturate(within(vec3f(plan.colliders[i].kept, 0, 0), 1.0).x);
    proof.colliders[i].end = movePartly(proof.colliders[i].anchor, proof.colliders[i].goal, kept);
  }
  if !isVertex(i) {
    return;
  }
  let end = endOf(i);
  var bounds = vec2f();
  for (var n = 0u; n < vertices[i].fanCount; n++) {
    let k = othersInFan(i, n);
    let before = edgeSquares(positionOf(i), positionOf(k.x), positionOf(k.y));
    bounds = max(bounds, boundsIn(max(before, edgeSquares(end, endOf(k.x), endOf(k.y)))));
  }
  paths[i].bounds = bounds + guardedGap(i) * guardedGap(i);
  paths[i].end = end;
}

/**
 * Two primitives can have several close pairs, and only the first need list their guard. A pair leaves it to
 * an earlier one only if that is close beyond doubt, so that two threads' rounding cannot leave it to nobody.
 */
fn isLeftTo(own: vec2u, i: u32, k: u32) -> bool {
  let isEarlier = min(i, k) < own.x || (min(i, k) == own.x && max(i, k) < own.y);
  return isEarlier && clearance(min(i, k), max(i, k)) < 0.999;
}

/** Neighbours of one end that need no guard from this pair: a bit for each of its first 32, and the last 8 by number. */
struct Taken {
  edges: u32,
  vertices: array<vec4u, 2>,
}

fn takenAround(own: vec2u, end: u32, other: u32) -> Taken {
  var taken = Taken(0u, array(vec4u(NONE), vec4u(NONE)));
  for (var n = 0u; n < min(vertices[end].edgeCount, 32u); n++) {
    let k = neighbourOf(end, n);
    if k == other || isLeftTo(own, k, other) {
      let old = taken.vertices;
      taken = Taken(taken.edges | (1u << n), array(vec4u(k, old[0].xyz), vec4u(old[0].w, old[1].xyz)));
    }
  }
  return taken;
}

fn hasAny(taken: Taken, k: vec3u) -> bool {
  let v = taken.vertices;
  return any((v[0] == k.xxxx) | (v[1] == k.xxxx) | (v[0] == k.yyyy) | (v[1] == k.yyyy) | (v[0] == k.zzzz) | (v[1] == k.zzzz));
}

/** Returns 0 for primitives that lie wholly where the input intersects, and else 1. */
fn addGuard(c: vec4u, split: u32) -> u32 {
  let tangled = vec4u(vertices[c.x].tangled, vertices[c.y].tangled, vertices[c.z].tangled, vertices[c.w].tangled);
  if all(tangled != vec4u()) {
    return 0u;
  }
  let p = positionsOf(c);
  let anchors = mat4x3f(paths[c.x].anchor, paths[c.y].anchor, paths[c.z].anchor, paths[c.w].anchor);
  let normal = within(separatingPlane(p, split).normal, LENGTH_MARGIN);
  let separation = min(separationOf(normal, p, split), separationOf(normal, anchors, split));
  let radius = max(max(paths[c.x].radius, paths[c.y].radius), max(paths[c.z].radius, paths[c.w].radius));
  let margin = marginAround(p, anchors) + roundoff(vec3f(radius));
  // What is left after the worst move in the balls. With enough, the guard holds for every candidate.
  let left = separation - 2.0 * LENGTH_MARGIN * radius - margin;
  if left <= TIGHT * gapFloorFor(margin) || isWatched(c, separation, left) {
    let slot = atomicAdd(&proof.guardCount, 1u);
    if demand(slot < arrayLength(&guards)) {
      guards[slot] = vec4u(c.xyz, c.w | ((split - 1u) << 31u));
    }
  }
  return 1u;
}

/** Numbers the primitives around a pair: the triangles at `a`, those at `b`, then every two edges. */
fn primitivesAround(a: u32, b: u32, n: u32, fans: vec2u, edgesB: u32) -> vec4u {
  if n < fans.y {
    return vec4u(select(a, b, n < fans.x), fanOf(select(b, a, n < fans.x), select(n - fans.x, n, n < fans.x)));
  }
  return vec4u(a, neighbourOf(a, (n - fans.y) / edgesB), b, neighbourOf(b, (n - fans.y) % edgesB));
}

/** Nine in ten primitives are left to other pairs. They are sifted out 32 at a time, so that threads keep in step. */
fn guardAround(a: u32, b: u32) -> u32 {
  let fans = vertices[a].fanCount + vec2u(0u, vertices[b].fanCount);
  let edgesB = vertices[b].edgeCount;
  let count = fans.y + vertices[a].edgeCount * edgesB;
  let atA = takenAround(vec2u(a, b), a, b);
  let atB = takenAround(vec2u(a, b), b, a);
  var tried = 0u;
  for (var first = 0u; first < count; first += 32u) {
    var left = 0u;
    for (var n = first; n < min(first + 32u, count); n++) {
      let edges = vec2u((n - fans.y) / edgesB, (n - fans.y) % edgesB);
      var isTaken = any((edges < vec2u(32u)) & (((vec2u(atA.edges, atB.edges) >> edges) & vec2u(1u)) == vec2u(1u)));
      if n < fans.y {
        let triangle = primitivesAround(a, b, n, fans, edgesB).yzw;
        isTaken = select(hasAny(atB, triangle), hasAny(atA, triangle), n < fans.x);
      }
      left |= u32(!isTaken) << (n - first);
    }
    for (var rest = left; rest != 0u; rest &= rest - 1u) {
      let n = first + firstTrailingBit(rest);
      let c = primitivesAround(a, b, n, fans, edgesB);
      let sharesVertex = any(c.yzw == c.xxx) || any(c.zw == c.yy);
      left ^= u32(sharesVertex || (n >= fans.y && isLeftTo(vec2u(a, b), c.y, c.w))) << (n - first);
    }
    for (; left != 0u; left &= left - 1u) {
      let n = first + firstTrailingBit(left);
      tried += addGuard(primitivesAround(a, b, n, fans, edgesB), select(2u, 1u, n < fans.y));
    }
  }
  return tried;
}

/** Guards the pairs that are close and have no guards yet. A guard stays for the whole collision step. */
@compute @workgroup_size(WORKGROUP)
fn guard(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  if argument > 0u && !isDue(argument) {
    return;
  }
  var listed = 0u;
  if id.x % WORKGROUP == 0u && proof.isOpen != 0u {
    listed = atomicLoad(&proof.pairCount);
  }
  let count = fromFirstThread(id.x % WORKGROUP, vec2u(listed)).x;
  var tried = 0u;
  // A full list has rejected the move already.
  for (var n = id.x; n < count && count <= arrayLength(&pairs); n += threadCount(groups)) {
    let pair = pairs[n] & vec2u(0xffffffffu, ~FLAG);
    if pair.x < FLAG && clearance(pair.x, pair.y) <= 1.0 {
      pairs[n].x |= FLAG;
      tried += guardAround(pair.x, pair.y);
    }
  }
  if tried > 0u {
    atomicAdd(&proof.triedGuards, tried);
  }
}
