// Turns the safe state into the vertex buffer that is drawn.

import package::geometry::numeric::direction;
import package::gpu::dispatch::{WORKGROUP, argument};
import package::state::cloth::{NONE, fabrics, isTriangle, isVertex, links, positionOf, triangles, vertices, world};
import package::state::collider_contacts::{SLOTS_PER_TRIANGLE, SLOTS_PER_VERTEX, colliderContacts, firstSlotOfTriangle};
import package::state::contacts::touches;
import package::state::corner::{Corner, packNormal};
import package::state::edit::endsOf;

/** The kernels' `argument` is the view. */
const VIEW_SHADED = 0u;
const VIEW_WIREFRAME = 1u;
const VIEW_STRAIN = 2u;
const VIEW_CONTACTS = 3u;

/** An edge that is folded further than 75° at rest is a pressed crease, and is shaded sharp. */
const CREASE_COSINE = 0.26;
/** The most triangles on either hand that count towards a corner's normal. */
const LONGEST_WALK = 12u;

/** What drawing needs of a loaded triangle, and of all that splits make of it. Its fields are as in `Corner`. */
struct Facet {
  uvs: array<vec2f, 3>,
  flats: array<vec2f, 3>,
  colors: array<u32, 3>,
  /** Its vertices, which a split would take from the triangle itself. */
  corners: array<u32, 3>,
  batch: u32,
  /** Shading is sharp between triangles that differ in this. */
  smoothing: u32,
}

@group(0) @binding(29) var<storage, read> facets: array<Facet>;
@group(0) @binding(30) var<storage, read_write> drawnCorners: array<Corner>;
/** Each vertex's colour in a view other than the shaded one, as in `Corner`. */
@group(0) @binding(31) var<storage, read_write> tints: array<u32>;

/** How much triangle `t` is stretched, in the direction where that is most. */
fn strainOf(t: u32) -> f32 {
  let c = triangles[t].corners;
  let sides = mat2x3f(positionOf(c.y) - positionOf(c.x), positionOf(c.z) - positionOf(c.x));
  let warp = sides * triangles[t].warp.yz;
  let weft = sides * triangles[t].weft.yz;
  let squares = 0.5 * vec2f(dot(warp, warp), dot(weft, weft));
  return sqrt(squares.x + squares.y + length(vec2f(squares.x - squares.y, dot(warp, weft)))) / fabrics[triangles[t].fabric].restScale - 1.0;
}

/** Blue at 0.1% and under, green at 1%, yellow at 10% and red at 100%. */
fn strainTint(i: u32) -> vec3f {
  var sum = 0.0;
  for (var n = 0u; n < vertices[i].fanCount; n++) {
    sum += strainOf(links[vertices[i].fan + n]);
  }
  let decades = log2(max(1000.0 * sum / f32(vertices[i].fanCount), 1.0)) / log2(10.0);
  let cool = mix(vec3f(0.2, 0.3, 0.7), vec3f(0.2, 0.7, 0.55), saturate(decades));
  let warm = mix(cool, vec3f(0.95, 0.85, 0.2), saturate(decades - 1.0));
  return mix(warm, vec3f(0.85, 0.1, 0.1), saturate(decades - 2.0));
}

fn isPushed(first: u32, count: u32) -> bool {
  var push = 0.0;
  for (var slot = first; slot < first + count && world.colliderCount > 0u; slot++) {
    push += max(colliderContacts[slot].push, 0.0);
  }
  return push > 0.0;
}

fn contactTint(i: u32) -> vec3f {
  let onFloor = positionOf(i).y - world.floorHeight < world.gapFloor;
  var carried = onFloor || isPushed(SLOTS_PER_VERTEX * i, SLOTS_PER_VERTEX);
  for (var n = 0u; n < vertices[i].fanCount; n++) {
    carried = carried || isPushed(firstSlotOfTriangle(links[vertices[i].fan + n]), SLOTS_PER_TRIANGLE);
  }
  var tint = select(vec3f(0.8), vec3f(0.2, 0.5, 0.9), carried);
  tint = select(tint, vec3f(0.95, 0.83, 0.1), touches[i].count > 0u);
  tint = select(tint, vec3f(0.7, 0.1, 0.9), vertices[i].buried != 0u);
  return select(tint, vec3f(0.9, 0.05, 0.05), vertices[i].tangled != 0u);
}

@compute @workgroup_size(WORKGROUP)
fn tintVertices(@builtin(global_invocation_id) id: vec3u) {
  if !isVertex(id.x) {
    return;
  }
  var tint = vec3f(1);
  if argument == VIEW_STRAIN {
    tint = strainTint(id.x);
  } else if argument == VIEW_CONTACTS {
    tint = contactTint(id.x);
  }
  tints[id.x] = pack4x8unorm(vec4f(tint, 1));
}

fn restNormal(i: u32, ends: vec2u) -> vec3f {
  return direction(cross(vertices[ends.x].rest - vertices[i].rest, vertices[ends.y].rest - vertices[i].rest));
}

/**
 * Walks round vertex `i`, from its triangle `t` whose other corners are `start`, by way of `start.y`.
 * It adds up the normals of the triangles that it enters, each turned the way of the walk, so their
 * winding does not matter. Of several beyond an edge it takes the most level. w is 1 if it came
 * full circle.
 */
fn walkRound(i: u32, t: u32, start: vec2u) -> vec4f {
  var sum = vec3f();
  var ends = start;
  for (var walked = 0u; walked < LONGEST_WALK && ends.y != start.x; walked++) {
    let behind = restNormal(i, ends);
    var best = select(CREASE_COSINE, -2.0, fabrics[triangles[t].fabric].isFlat != 0u);
    var ahead = NONE;
    for (var n = 0u; n < vertices[i].fanCount; n++) {
      let other = links[vertices[i].fan + n];
      let c = triangles[other].corners;
      if any(c == vec3u(ends.y)) && facets[triangles[other].origin].smoothing == facets[triangles[t].origin].smoothing {
        let wing = c.x + c.y + c.z - i - ends.y;
        let level = select(dot(behind, restNormal(i, vec2u(ends.y, wing))), -2.0, wing == ends.x);
        ahead = select(ahead, wing, level > best);
        best = max(best, level);
      }
    }
    if ahead == NONE {
      break;
    }
    ends = vec2u(ends.y, ahead);
    sum += cross(positionOf(ends.x) - positionOf(i), positionOf(ends.y) - positionOf(i));
  }
  return vec4f(sum, f32(ends.y == start.x));
}

/** The attributes that loaded triangle `t` has at vertex `i`, which is one of its corners or comes from splitting it. */
fn cornerIn(t: u32, i: u32) -> Corner {
  let facet = facets[t];
  let c = vec3u(facet.corners[0], facet.corners[1], facet.corners[2]);
  var weights = vec3f(c == vec3u(i));
  if i >= world.loadedVertices {
    let arms = mat3x3f(vertices[c.x].rest - vertices[i].rest, vertices[c.y].rest - vertices[i].rest, vertices[c.z].rest - vertices[i].rest);
    weights = vec3f(length(cross(arms[1], arms[2])), length(cross(arms[2], arms[0])), length(cross(arms[0], arms[1])));
    weights /= weights.x + weights.y + weights.z;
  }
  var corner = Corner();
  var color = vec4f();
  for (var k = 0u; k < 3u; k++) {
    let root = unpack4x8unorm(facets[t].colors[k]);
    color += weights[k] * root * root;
    corner.uv += weights[k] * facets[t].uvs[k];
    corner.flat += weights[k] * facets[t].flats[k];
  }
  corner.color = pack4x8unorm(sqrt(color));
  corner.batch = facet.batch;
  return corner;
}

@compute @workgroup_size(WORKGROUP)
fn placeCorners(@builtin(global_invocation_id) id: vec3u) {
  let t = id.x;
  for (var k = 0u; k < 3u && t < world.triangleCount; k++) {
    var corner = Corner();
    if isTriangle(t) {
      let i = triangles[t].corners[k];
      let ends = endsOf(triangles[t].corners, k);
      let around = walkRound(i, t, ends);
      var normal = around.xyz + cross(positionOf(ends.x) - positionOf(i), positionOf(ends.y) - positionOf(i));
      if around.w == 0.0 {
        normal -= walkRound(i, t, ends.yx).xyz;
      }
      corner = cornerIn(triangles[t].origin, i);
      corner.position = positionOf(i);
      corner.normal = packNormal(direction(normal));
      corner.color = select(tints[i], corner.color, argument == VIEW_SHADED);
    }
    drawnCorners[3u * t + k] = corner;
  }
}
