// Bending. A triangle's change of curvature is S = Σ 2θ/(h + h′) t tᵀ over its three edges, where θ
// is the hinge's angle from rest, h and h′ the heights on its two sides, and t the direction across
// it. The energy is ½ D A tr(S²), which is quadratic in the angles. This finds its coefficients.

import package::geometry::numeric::{PI, TINY};
import package::state::cloth::{Hinge, NONE, restLengthOf};
import package::state::edit::{endsOf, newHinges, newTriangles, newVertices, sideOf};

/** As an azimuth. */
const HALF_TURN = 0x80000000u;

/** A corner of a triangle, and the side across from it. */
struct Side {
  /** One more than the next corner in its vertex's chain, or 0. */
  next: u32,
  /** The hinges that have its triangle on their right and on their left, or NONE. */
  earlier: u32,
  later: u32,
}

@group(0) @binding(48) var<storage, read_write> sides: array<Side>;

/** The azimuth of triangle `t` about the edge from `ends.x` to `ends.y`. */
fn azimuthAbout(ends: vec2u, t: u32) -> u32 {
  let k = sideOf(newTriangles[t].corners, ends);
  let azimuth = newTriangles[t].azimuths[k];
  return select(0u - azimuth, azimuth, endsOf(newTriangles[t].corners, k).x == ends.x);
}

/** Turns it further, by so many `halfTurns`. A later rebuild then finds the rest angle that its hinge has been given. */
fn turnAbout(ends: vec2u, t: u32, halfTurns: f32) {
  let k = sideOf(newTriangles[t].corners, ends);
  let turn = bitcast<u32>(i32(halfTurns * f32(HALF_TURN)));
  newTriangles[t].azimuths[k] += select(0u - turn, turn, endsOf(newTriangles[t].corners, k).x == ends.x);
}

fn wingOf(ends: vec2u, t: u32) -> u32 {
  let c = newTriangles[t].corners;
  return c.x ^ c.y ^ c.z ^ ends.x ^ ends.y;
}

fn makeHinge(ends: vec2u, faces: vec2u) -> Hinge {
  var hinge = Hinge();
  hinge.corners = vec4u(ends, vec2u(wingOf(ends, faces.x)));
  hinge.faces = faces;
  if faces.y != NONE {
    hinge.corners.w = wingOf(ends, faces.y);
    let turned = azimuthAbout(ends, faces.y) - azimuthAbout(ends, faces.x) + HALF_TURN;
    hinge.restAngle = f32(bitcast<i32>(turned)) * (PI / f32(HALF_TURN));
  }
  return hinge;
}

/** The area of a triangle that can bend. One that pins hold flat has none. */
fn bendingArea(t: u32) -> f32 {
  let c = newTriangles[t].corners;
  let isFree = newVertices[c.x].pin == 0u || newVertices[c.y].pin == 0u || newVertices[c.z].pin == 0u;
  return select(0.0, newTriangles[t].area, isFree);
}

/** Where three faces share an edge, one of them has two hinges there. The second stands alone. */
fn hingeAt(t: u32, k: u32) -> u32 {
  let side = sides[3u * t + k];
  return select(side.earlier, side.later, side.earlier == NONE);
}

/** What hinge `h`, on side `k` of triangle `t`, adds to S for each radian. */
fn slopeOf(h: u32, t: u32, k: u32) -> f32 {
  let faces = newHinges[h].faces;
  if faces.y == NONE {
    return 0.0;
  }
  let ends = newHinges[h].corners.xy;
  let first = endsOf(newTriangles[t].corners, k).x;
  let woundAlike = first == select(ends.y, ends.x, t == faces.x);
  // A hinge at a clamp has only the height of its other triangle.
  let area = bendingArea(faces.x) + bendingArea(faces.y);
  return select(-1.0, 1.0, woundAlike) * restLengthOf(newTriangles[t], k) / max(area, TINY);
}

/** tr(tⱼtⱼᵀ tₖtₖᵀ) for the sides of triangle `t`. */
fn gramOf(t: u32) -> mat3x3f {
  let warp = newTriangles[t].warp;
  let weft = newTriangles[t].weft;
  let scales = inverseSqrt(warp * warp + weft * weft);
  var gram: mat3x3f;
  var free = vec3f();
  for (var k = 0u; k < 3u; k++) {
    let cosines = (warp * warp[k] + weft * weft[k]) * scales * scales[k];
    gram[k] = cosines * cosines;
    free[k] = f32(newHinges[hingeAt(t, k)].faces.y == NONE);
  }
  // A free edge takes whatever angle costs least. Two of them could hide any fold, and stay at rest.
  let relief = gram * free * f32(free.x + free.y + free.z == 1.0);
  return gram - mat3x3f(relief * relief.x, relief * relief.y, relief * relief.z);
}

fn weighHinge(h: u32) {
  let faces = newHinges[h].faces;
  var weights = vec2f();
  var bounds = vec2f();
  var partners = vec4u(NONE);
  var couplings = vec4f();
  var next = NONE;
  for (var n = 0u; n < 2u && faces[n] != NONE; n++) {
    let t = faces[n];
    let j = sideOf(newTriangles[t].corners, newHinges[h].corners.xy);
    let area = bendingArea(t);
    let slope = select(0.0, slopeOf(h, t, j), area > 0.0);
    let alone = hingeAt(t, j) != h;
    var gram = gramOf(t);
    weights[n] = area * slope * slope * select(max(gram[j][j], 0.0), 1.0, alone);
    bounds[n] = weights[n];
    next = select(NONE, sides[3u * t + j].later, n == 1u);
    for (var m = 0u; m < 2u && !alone; m++) {
      let k = (j + m + 1u) % 3u;
      let partner = hingeAt(t, k);
      let partnerSlope = slopeOf(partner, t, k);
      partners[2u * n + m] = partner;
      if partnerSlope != 0.0 && area > 0.0 {
        couplings[2u * n + m] = area * slope * partnerSlope * gram[j][k];
        // Gershgorin's bound, on the matrix scaled to a unit diagonal.
        bounds[n] += weights[n] * min(abs(gram[j][k]) * inverseSqrt(max(gram[j][j] * gram[k][k], TINY)), 1.0);
      }
    }
  }
  newHinges[h].weights = weights;
  newHinges[h].bounds = bounds;
  newHinges[h].partners = partners;
  newHinges[h].couplings = couplings;
  newHinges[h].next = next;
}
