// Finds the collider contacts of a scene in which some colliders deform. Each is the plane that the skin will have at
// the end of the time step, so a limb pushes the cloth ahead of it, and friction carries the cloth along.

import package::geometry::closest::{faceNormal, nearestWeights, planeAcross, shadowWeights};
import package::geometry::numeric::{HUGE, TINY, direction, largest, smallest};
import package::gpu::dispatch::WORKGROUP;
import package::state::cloth::{fabricOf, isTriangle, isVertex, motions, othersInFan, positionOf, triangles, vertices, world};
import package::state::collider_contacts::{FACE_SLOT, SLOTS_PER_TRIANGLE};
import package::state::contacts::{NO_CONTACT, touches};
import package::state::skin::{Sweep, advanceOnSkin, boxesOf, hasBit, skin, sweepOf, sweptTo, walkSkin};
import package::safety::collider_guards::standoff;
import package::safety::skin::{isInside, listedWearers};
import package::contact::hit::{Touch, noTouch};
import package::contact::tuning::{FACING_SKIN, LAYER_ROOM, OPPOSED_SKIN, SKIN_LOOK};
import package::contact::under_triangles::{clearTriangle, findRigidHits, hitTouch, hitWeights, hits, limits};
import package::contact::under_triangles::{offerElement, storeHits};
import package::contact::under_vertices::{clearVertex, rigidTouches, storeTouches};

/** What the searches below need to know of a vertex. They cannot bind the buffers that it comes from. */
struct Lookout {
  normal: vec3f,
  /** The gap that it needs between two walls: its standoff from each, and room for the layer that it lies on. */
  width: f32,
  inside: u32,
  pinched: u32,
  /** 1 if two walls close in on it. */
  isSqueezed: u32,
}

@group(0) @binding(109) var<storage, read_write> lookouts: array<Lookout>;

fn skinStandoff(i: u32) -> f32 {
  return standoff(i, firstTrailingBit(skin.deforming));
}

fn coasted(i: u32) -> vec3f {
  return positionOf(i) + world.timestep * (motions[i].velocity + world.timestep * world.gravity);
}

@compute @workgroup_size(WORKGROUP)
fn lookOut(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if !isVertex(i) {
    return;
  }
  var normal = vec3f();
  for (var n = 0u; n < vertices[i].fanCount; n++) {
    let others = othersInFan(i, n);
    let face = cross(positionOf(others.x) - positionOf(i), positionOf(others.y) - positionOf(i));
    normal += select(face, -face, dot(face, normal) < 0.0);
  }
  let layer = LAYER_ROOM * select(vertices[i].spacing, fabricOf(i).thickness, fabricOf(i).thickness > 0.0);
  let width = 2.0 * skinStandoff(i) + select(layer, 0.0, touches[i].first == NO_CONTACT);
  lookouts[i] = Lookout(direction(normal), width, listedWearers[i].inside, listedWearers[i].pinched, 0u);
}

/** The plane through the point of an element at `weights`. It has that `normal` at `time`, and turns with the element. */
fn touchOnSkin(element: vec4u, weights: vec3f, normal: vec3f, time: f32, point: vec3f, distance: f32) -> Touch {
  let sweep = sweepOf(element);
  let turn = cross(faceNormal(sweptTo(sweep, time)), faceNormal(sweep.end));
  let turned = direction(normal + cross(turn, normal));
  let foot = sweep.end * weights;
  return Touch(turned, distance, foot - sweep.start * weights, dot(turned, point - foot), element.w, true);
}

/** Where a vertex comes nearest to an element on its way. */
struct Pass {
  /** Their distance then. Of two that are alike, the earlier scores less. */
  score: f32,
  element: vec4u,
  weights: vec3f,
  normal: vec3f,
  time: f32,
  distance: f32,
  facing: f32,
}

fn touchOfPass(p: Pass, point: vec3f) -> Touch {
  if p.score == HUGE {
    return noTouch();
  }
  return touchOnSkin(p.element, p.weights, p.normal, p.time, point, p.distance);
}

/** The nearest pass on each side of the cloth, and the nearer of the two first. It also lowers the `clearance`. */
fn passesOf(i: u32, clearance: ptr<function, f32>) -> array<Pass, 2> {
  let start = positionOf(i);
  let path = coasted(i) - start;
  let gap = skinStandoff(i);
  let look = max(lookouts[i].width, SKIN_LOOK * gap);
  var front = Pass();
  front.score = HUGE;
  var back = front;
  var behind = front;
  var nearest = vec2f(HUGE, 0);
  *clearance = min(*clearance, look);
  var walk = walkSkin(mat4x3f(start, start, start + path, start + path), look, ~0u);
  while advanceOnSkin(&walk) {
    var weights = nearestWeights(start, walk.sweep.start);
    var away = start - walk.sweep.start * weights;
    let distance = length(away);
    let approach = -dot(direction(away), path - (walk.sweep.end - walk.sweep.start) * weights);
    let time = select(0.0, saturate((distance - 0.5 * gap) / max(approach, TINY)), approach > 0.0);
    *clearance = min(*clearance, distance);
    // Of the faces that share the nearest point, the one seen most squarely tells in from out.
    let facingNow = dot(direction(away), faceNormal(walk.sweep.start));
    if distance * (1.0 - 1e-3 * abs(facingNow)) < nearest.x {
      nearest = vec2f(distance * (1.0 - 1e-3 * abs(facingNow)), facingNow);
    }
    if distance - max(approach, 0.0) > look {
      continue;
    }
    let then = sweptTo(walk.sweep, time);
    weights = nearestWeights(start + time * path, then);
    away = start + time * path - then * weights;
    let facing = dot(direction(away), faceNormal(then));
    let found = Pass(length(away) + 0.2 * gap * time, walk.element, weights, direction(away), time, distance, abs(facing));
    let isFront = dot(away, lookouts[i].normal) < 0.0;
    if facing <= 0.0 {
      if found.score < behind.score {
        behind = found;
      }
    } else if isFront && found.score < front.score {
      front = found;
    } else if !isFront && found.score < back.score {
      back = found;
    }
  }
  // A path through a limb sees its far side from behind. Cloth rests on the back of a face only if the nearest faces away.
  if behind.score < HUGE && nearest.y < 0.0 && lookouts[i].inside == 0u {
    back.score = HUGE;
    return array(behind, back);
  }
  if back.score < front.score {
    return array(back, front);
  }
  return array(front, back);
}

/** The nearest face that a vertex is behind, of those that are not in the direction `ruledOut`. */
fn exitFor(i: u32, ruledOut: vec3f) -> Touch {
  let point = positionOf(i);
  let path = coasted(i) - point;
  var best = Pass();
  best.score = HUGE;
  for (var reach = vertices[i].medianEdge; best.score == HUGE && reach < 20.0 * vertices[i].medianEdge; reach *= 4.0) {
    var walk = walkSkin(mat4x3f(point, point, point + path, point + path), reach, lookouts[i].inside);
    while advanceOnSkin(&walk) {
      let weights = nearestWeights(point, walk.sweep.start);
      let out = walk.sweep.start * weights - point;
      if dot(out, faceNormal(walk.sweep.start)) > 0.0 && dot(out, ruledOut) <= 0.0 && length(out) < min(best.score, reach) {
        best = Pass(length(out), walk.element, weights, direction(out), 0.0, -length(out), 1.0);
      }
    }
  }
  return touchOfPass(best, point);
}

/**
 * A vertex inside a body takes the nearest way out. Where two limbs overlap, that only leads from one into the other,
 * so it goes with the mean motion of both until they part (Baraff, Witkin and Kass 2003).
 */
fn touchesInside(i: u32) -> array<Touch, 2> {
  let exit = exitFor(i, vec3f());
  let gap = skinStandoff(i);
  if !isInside(positionOf(i), lookouts[i].inside, 2) {
    return array(exit, noTouch());
  }
  let other = exitFor(i, exit.normal);
  if dot(other.normal, exit.normal) > -OPPOSED_SKIN.x {
    return array(exit, noTouch());
  }
  let carry = 0.5 * (exit.carry + other.carry);
  let along = dot(exit.normal, carry);
  return array(Touch(exit.normal, gap, carry, gap - along, exit.collider, false), Touch(-exit.normal, gap, carry, gap + along, exit.collider, false));
}

/** By how much two walls leave less than `width` between them, as far as they face one another. */
fn squeezeBetween(a: Touch, b: Touch, width: f32) -> f32 {
  let opposition = smoothstep(OPPOSED_SKIN.x, OPPOSED_SKIN.y, -dot(a.normal, b.normal));
  return opposition * max(width - a.height - b.height, 0.0);
}

@compute @workgroup_size(WORKGROUP)
fn findUnderVerticesOnSkin(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if !isVertex(i) {
    clearVertex(i);
    return;
  }
  var clearance = HUGE;
  let rigid = rigidTouches(i, &clearance);
  let passes = passesOf(i, &clearance);
  let point = motions[i].position;
  var first = touchOfPass(passes[0], point);
  var second = touchOfPass(passes[1], point);
  // Seen edge on, one surface is on both sides of the cloth.
  if passes[1].facing < FACING_SKIN || dot(first.normal, second.normal) > 0.5 {
    second = noTouch();
  }
  if lookouts[i].inside != 0u {
    let inside = touchesInside(i);
    first = inside[0];
    second = inside[1];
  }
  for (var n = 0u; n < 2u; n++) {
    if rigid[n].distance < first.distance {
      second = first;
      first = rigid[n];
    } else if rigid[n].distance < second.distance {
      second = rigid[n];
    }
  }

  // Skin gives way to cloth that it would squeeze against other skin, a rigid collider or the floor.
  let width = lookouts[i].width;
  let floor = Touch(vec3f(0, 1, 0), 0.0, vec3f(), min(point.y - world.floorHeight, width), 0u, false);
  let yields = vec2f(vec2(first.isSkin, second.isSkin));
  let onFloor = vec2f(squeezeBetween(first, floor, width), squeezeBetween(second, floor, width)) * f32(floor.height < width);
  let given = yields * max(onFloor, vec2f(squeezeBetween(first, second, width) / max(yields.x + yields.y, 1.0)));
  first.height += given.x;
  second.height += given.y;
  lookouts[i].isSqueezed = u32(any(given > vec2f()));
  storeTouches(i, array(first, second), clearance);
}

/** A vertex of the skin that is about to pass through the face of a triangle. */
struct Poke {
  depth: f32,
  weights: vec3f,
  touch: Touch,
}

fn findPoke(poke: ptr<function, Poke>, cloth: Sweep, element: Sweep, c: u32) {
  let normals = mat2x3f(faceNormal(cloth.start), faceNormal(cloth.end));
  let before = normals[0] * element.start - dot(normals[0], cloth.start[0]);
  let after = normals[1] * element.end - dot(normals[1], cloth.end[0]);
  for (var k = 0u; k < 3u; k++) {
    if before[k] * after[k] < 0.0 && abs(after[k]) > (*poke).depth {
      let time = before[k] / (before[k] - after[k]);
      let then = sweptTo(cloth, time);
      let weights = shadowWeights(sweptTo(element, time)[k], then, faceNormal(then));
      if smallest(weights) > 0.0 {
        let normal = -sign(before[k]) * faceNormal(then);
        let height = dot(normal, cloth.start * weights - element.end[k]);
        *poke = Poke(abs(after[k]), weights, Touch(normal, abs(before[k]), element.end[k] - element.start[k], height, c, true));
      }
    }
  }
}

@compute @workgroup_size(WORKGROUP)
fn findUnderTrianglesOnSkin(@builtin(global_invocation_id) id: vec3u) {
  if !isTriangle(id.x) {
    clearTriangle(id.x);
    return;
  }
  let c = triangles[id.x].corners;
  findRigidHits(c);
  var found = array(hitTouch(0u, c), hitTouch(1u, c), hitTouch(2u, c), hitTouch(FACE_SLOT, c));
  let cloth = Sweep(mat3x3f(positionOf(c.x), positionOf(c.y), positionOf(c.z)), mat3x3f(coasted(c.x), coasted(c.y), coasted(c.z)));
  let inside = lookouts[c.x].inside | lookouts[c.y].inside | lookouts[c.z].inside;
  let pinched = lookouts[c.x].pinched | lookouts[c.y].pinched | lookouts[c.z].pinched;
  let isSqueezed = lookouts[c.x].isSqueezed + lookouts[c.y].isSqueezed + lookouts[c.z].isSqueezed > 0u;
  limits = select(min(limits, vec4f(SKIN_LOOK * skinStandoff(c.x))), vec4f(vertices[c.x].medianEdge), pinched != 0u);
  var elements: array<vec4u, SLOTS_PER_TRIANGLE>;
  var isOnSkin = vec4<bool>();
  var poke = Poke();
  var walk = walkSkin(boxesOf(cloth), max(largest(limits.xyz), limits.w), select(~inside, 0u, isSqueezed));
  while advanceOnSkin(&walk) {
    let isPinched = hasBit(pinched, walk.element.w);
    let apart = max(planeAcross(faceNormal(cloth.start), cloth.start, walk.sweep.start).separation, planeAcross(faceNormal(walk.sweep.start), cloth.start, walk.sweep.start).separation);
    if apart < walk.reach {
      let before = limits;
      offerElement(walk.element.w, cloth.start, walk.sweep.start, isPinched);
      for (var n = 0u; n < SLOTS_PER_TRIANGLE; n++) {
        elements[n] = select(elements[n], walk.element, limits[n] < before[n]);
      }
      isOnSkin |= limits < before;
    }
    if !isPinched {
      findPoke(&poke, cloth, walk.sweep, walk.element.w);
    }
  }
  for (var n = 0u; n < SLOTS_PER_TRIANGLE; n++) {
    if isOnSkin[n] {
      let point = cloth.start * hitWeights[n];
      let hit = hits[n];
      let weights = nearestWeights(point - hit.distance * hit.normal, sweepOf(elements[n]).start);
      found[n] = touchOnSkin(elements[n], weights, hit.normal, 0.0, point, hit.distance);
    }
  }
  if pinched == 0u && limits[FACE_SLOT] > smallest(limits.xyz) {
    found[FACE_SLOT] = noTouch();
  }
  if poke.depth > 0.0 {
    found[FACE_SLOT] = poke.touch;
    hitWeights[FACE_SLOT] = poke.weights;
  }
  storeHits(id.x, found);
}
