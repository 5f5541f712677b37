// Bending. A triangle's change of curvature is S = Σ 2θ/(h + h′) t tᵀ over its three edges, where θ
// is the hinge's angle from rest, h and h′ the heights on its two sides, and t the direction across
// it. The energy is ½ D A tr(S²), which is quadratic in the angles. This finds its coefficients.

import package::gpu::numeric::{TINY, direction};
import package::mesh::cloth::Hinge;
import package::mesh::edit::{NONE, endsOf, newHinges, newTriangles, newVertices, sideOf};

/** A corner of a triangle, and the side across from it. */
struct Side {
  /** One more than the next corner in its vertex's chain, or 0. */
  next: u32,
  /** Its hinges with the triangles before and after this one on the edge, or NONE. */
  earlier: u32,
  later: u32,
}

@group(0) @binding(48) var<storage, read_write> sides: array<Side>;

fn restSpan(a: u32, b: u32) -> vec3f {
  return newVertices[b].rest - newVertices[a].rest;
}

/** Those of a hinge's two triangles, each of twice its area. */
fn restNormals(c: vec4u) -> mat2x3f {
  let edge = restSpan(c.x, c.y);
  return mat2x3f(cross(edge, restSpan(c.x, c.z)), cross(restSpan(c.x, c.w), edge));
}

fn makeHinge(corners: vec4u) -> Hinge {
  let normals = restNormals(corners);
  let left = direction(normals[0]);
  let right = direction(normals[1]);
  var hinge = Hinge();
  hinge.corners = corners;
  hinge.restAngle = vec2f(dot(left, right), dot(cross(left, right), direction(restSpan(corners.x, corners.y))));
  return hinge;
}

/** A triangle that pins hold flat does not bend. */
fn bends(c: vec3u) -> bool {
  return newVertices[c.x].pin == 0u || newVertices[c.y].pin == 0u || newVertices[c.z].pin == 0u;
}

/** Where three faces share an edge, one of them has two hinges there. The second stands alone. */
fn hingeAt(t: u32, k: u32) -> u32 {
  let side = sides[3u * t + k];
  return select(side.earlier, side.later, side.earlier == NONE);
}

/** What hinge `h`, on side `k` of triangle `t`, adds to S for each radian. */
fn slopeOf(h: u32, t: u32, k: u32) -> f32 {
  let c = newHinges[h].corners;
  let normals = restNormals(c);
  // A hinge at a clamp has only the height of its other triangle.
  let areas = vec2f(length(normals[0]), length(normals[1])) * vec2f(vec2(bends(c.xyz), bends(c.xyw)));
  let corners = newTriangles[t].corners;
  let first = endsOf(corners, k).x;
  let woundAlike = select(first == c.y, first == c.x, corners[k] == c.z);
  return select(-2.0, 2.0, woundAlike) * length(restSpan(c.x, c.y)) / max(areas.x + areas.y, TINY);
}

/** tr(tⱼtⱼᵀ tₖtₖᵀ) for the sides of triangle `t`. */
fn gramOf(t: u32) -> mat3x3f {
  let c = newTriangles[t].corners;
  let edges = mat3x3f(direction(restSpan(c.y, c.z)), direction(restSpan(c.z, c.x)), direction(restSpan(c.x, c.y)));
  var gram = transpose(edges) * edges;
  var free = vec3f();
  for (var k = 0u; k < 3u; k++) {
    gram[k] *= gram[k];
    free[k] = f32(hingeAt(t, k) == NONE);
  }
  // A free edge takes whatever angle costs least. Two of them could hide any fold, and stay at rest.
  let relief = gram * free * f32(free.x + free.y + free.z == 1.0);
  return gram - mat3x3f(relief * relief.x, relief * relief.y, relief * relief.z);
}

/** `pair` is the hinge's two triangles. */
fn weighHinge(h: u32, pair: vec2u) {
  var weight = 0.0;
  var bound = 0.0;
  var partners = vec4u();
  var couplings = vec4f();
  for (var n = 0u; n < 2u; n++) {
    let t = pair[n];
    if !bends(newTriangles[t].corners) {
      continue;
    }
    let j = sideOf(newTriangles[t].corners, newHinges[h].corners.xy);
    let slope = slopeOf(h, t, j);
    let alone = hingeAt(t, j) != h;
    var gram = gramOf(t);
    let own = newTriangles[t].area * slope * slope * select(max(gram[j][j], 0.0), 1.0, alone);
    weight += own;
    bound += own;
    for (var m = 0u; m < 2u && !alone; m++) {
      let k = (j + m + 1u) % 3u;
      let partner = hingeAt(t, k);
      if partner != NONE {
        partners[2u * n + m] = partner;
        couplings[2u * n + m] = newTriangles[t].area * slope * slopeOf(partner, t, k) * gram[j][k];
        // Gershgorin's bound, on the matrix scaled to a unit diagonal.
        bound += own * min(abs(gram[j][k]) * inverseSqrt(max(gram[j][j] * gram[k][k], TINY)), 1.0);
      }
    }
  }
  newHinges[h].weight = weight;
  newHinges[h].bound = bound;
  newHinges[h].partners = partners;
  newHinges[h].couplings = couplings;
}
