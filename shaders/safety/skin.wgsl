// The certificate for colliders that deform. Over a time step, each triangle of the cloth is proved to stay clear of
// their skin, or else it has a pinched corner.

import package::geometry::closest::{faceNormal, planeAcross};
import package::geometry::numeric::{HUGE, largest, smallest};
import package::geometry::swept::{Shapes, sweptPlane};
import package::gpu::dispatch::WORKGROUP;
import package::state::cloth::{isTriangle, isVertex, neighbourOf, positionOf, triangles, vertices, world};
import package::state::skin::{Sweep, advanceOnSkin, boxesOf, skin, sweptTo, walkSkin};
import package::safety::margins::{FARTHEST, roundoff};
import package::safety::storage::tight;

/** The most planes that the certificate tries between two triangles. With fewer, it pinches cloth that only grazes the skin. */
const MOST_PLANES = 16u;

/** A vertex of the cloth. Each mask has a bit for each collider. */
struct Wearer {
  /** Its safe position when the time step began. */
  start: vec3f,
  /** Those that it was inside of then. Its triangles are exempt from them in this time step. */
  inside: u32,
  /** Those, and the ones that a triangle of it could not be proved clear of. */
  pinched: atomic<u32>,
}

/** The same words, for kernels that only read them. */
struct ListedWearer {
  start: vec3f,
  inside: u32,
  pinched: u32,
}

@group(0) @binding(103) var<storage, read_write> wearers: array<Wearer>;
@group(0) @binding(104) var<storage, read> listedWearers: array<ListedWearer>;

/** The winding numbers that the two rays from `point` along an `axis` find. A body that passes through itself counts twice. */
fn windingsAlong(point: vec3f, axis: vec3f, collider: u32) -> vec2i {
  let far = FARTHEST * axis;
  var walk = walkSkin(mat4x3f(point - far, point + far, point - far, point + far), 0.0, collider);
  var windings = vec2i();
  while advanceOnSkin(&walk) {
    let p = walk.sweep.start - mat3x3f(point, point, point);
    let areas = axis * mat3x3f(cross(p[1], p[2]), cross(p[2], p[0]), cross(p[0], p[1]));
    let facing = i32(smallest(areas) > 0.0) - i32(largest(areas) < 0.0);
    windings += select(vec2i(0, -facing), vec2i(facing, 0), f32(facing) * dot(axis * p, areas) > 0.0);
  }
  return windings;
}

/** Whether it is inside so many `times`. Two axes of three have to agree in both directions, so an open tube has an inside, and a sheet has none. */
fn isInside(point: vec3f, collider: u32, times: i32) -> bool {
  // Off the planes of symmetry, in which rays would run along edges.
  let aside = point + roundoff(point) * vec3f(0.31, 0.53, 0.71);
  var votes = 0u;
  for (var k = 0u; k < 3u && votes < 2u && k < votes + 2u; k++) {
    votes += u32(all(windingsAlong(aside, vec3f(vec3u(0, 1, 2) == vec3u(k)), collider) >= vec2i(times)));
  }
  return votes == 2u;
}

/** Starts a time step. Only a vertex of an exempt triangle can have got inside, and it stays exempt only while it is. */
@compute @workgroup_size(WORKGROUP)
fn findInside(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if i >= world.vertexCount {
    return;
  }
  var suspected = skin.fresh | atomicLoad(&wearers[i].pinched);
  for (var n = 0u; n < vertices[i].edgeCount && isVertex(i); n++) {
    suspected |= atomicLoad(&wearers[neighbourOf(i, n)].pinched);
  }
  var inside = 0u;
  for (var left = select(0u, suspected, isVertex(i)); left != 0u; left &= left - 1u) {
    let collider = 1u << firstTrailingBit(left);
    inside |= select(0u, collider, isInside(positionOf(i), collider, 1));
  }
  wearers[i].start = positionOf(i);
  wearers[i].inside = inside;
}

/** Where the proof for two triangles has ended. If they are not clear, `normal` is that of their last plane, towards the cloth. */
struct Advancement {
  isClear: bool,
  /** Whether they were apart when the time step began. */
  wereApart: bool,
  normal: vec3f,
}

fn separationAlong(normal: vec3f, front: mat3x3f, back: mat3x3f) -> f32 {
  return smallest(normal * front) - largest(normal * back);
}

/** Whether the plane across the normal of `face` at half time keeps them `gap` apart at both ends, and so throughout. */
fn isClearAcross(face: Sweep, cloth: Sweep, element: Sweep, gap: f32) -> bool {
  let plane = planeAcross(faceNormal(face.start + face.end), cloth.start, element.start);
  return min(plane.separation, separationAlong(plane.normal, cloth.end, element.end)) >= gap;
}

/** Most pairs need no other planes than these. */
fn areApartAcrossFaces(cloth: Sweep, element: Sweep, gap: f32) -> bool {
  return isClearAcross(cloth, cloth, element, gap) || isClearAcross(element, cloth, element, gap);
}

/** Conservative advancement. A separation is concave in time, so each plane holds until its chord has come down to `gap`. */
fn advanceConservatively(cloth: Sweep, element: Sweep, gap: f32, planes: u32) -> Advancement {
  var found = Advancement(false, false, cloth.start[0] - element.start[0]);
  var time = 0.0;
  for (var n = 0u; n < planes; n++) {
    let now = Shapes(sweptTo(cloth, time), sweptTo(element, time));
    let normal = sweptPlane(now, now, 0.0, found.normal, HUGE).normal;
    let here = separationAlong(normal, now.front, now.back);
    let last = separationAlong(normal, cloth.end, element.end);
    if here <= 0.0 {
      break;
    }
    found = Advancement(here >= 0.5 * gap && last >= gap, true, normal);
    if found.isClear || here <= 1.5 * gap {
      break;
    }
    time += (1.0 - time) * (here - gap) / (here - last);
  }
  return found;
}

/** Between the last collision step and the certificate. */
@compute @workgroup_size(WORKGROUP)
fn keepInside(@builtin(global_invocation_id) id: vec3u) {
  if id.x < world.vertexCount {
    atomicStore(&wearers[id.x].pinched, wearers[id.x].inside);
  }
}

@compute @workgroup_size(WORKGROUP)
fn certifySkin(@builtin(global_invocation_id) id: vec3u) {
  if !isTriangle(id.x) {
    return;
  }
  let c = triangles[id.x].corners;
  let cloth = Sweep(
    mat3x3f(wearers[c.x].start, wearers[c.y].start, wearers[c.z].start), mat3x3f(positionOf(c.x), positionOf(c.y), positionOf(c.z)),
  );
  let boxes = boxesOf(cloth);
  let farthest = max(max(abs(boxes[0]), abs(boxes[1])), max(abs(boxes[2]), abs(boxes[3])));
  var exempt = wearers[c.x].inside | wearers[c.y].inside | wearers[c.z].inside;
  var walk = walkSkin(boxes, 4.0 * roundoff(farthest), ~exempt);
  while advanceOnSkin(&walk) {
    let other = boxesOf(walk.sweep);
    let gap = 4.0 * roundoff(max(farthest, max(max(abs(other[0]), abs(other[1])), max(abs(other[2]), abs(other[3])))));
    if !areApartAcrossFaces(cloth, walk.sweep, gap) && !advanceConservatively(cloth, walk.sweep, gap, MOST_PLANES).isClear {
      let heights = faceNormal(walk.sweep.end) * cloth.end;
      let deepest = select(select(c.z, c.y, heights.y < heights.z), c.x, heights.x < min(heights.y, heights.z));
      atomicOr(&wearers[deepest].pinched, 1u << walk.element.w);
      exempt |= 1u << walk.element.w;
      walk.colliders &= ~exempt;
    }
  }
  // A split could leave a part of an exempt triangle with no pinched corner.
  for (var k = 0u; k < 3u && exempt != 0u; k++) {
    atomicStore(&tight[c[k]], 1u);
  }
}
