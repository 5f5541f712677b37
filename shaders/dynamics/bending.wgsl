// The angle of a hinge about its rest shape. `src/mesh/hinges.ts` turns angles into an energy.

import package::gpu::numeric::{TINY, direction, lengthSquared};

struct Bend {
  /** θ − θ_rest, in (−π, π]. */
  angle: f32,
  /** The derivative of θ with respect to each of the hinge's four corners. */
  gradient: mat4x3f,
}

/**
 * atan2(sine, cosine). WGSL lets the built-in be off by 4096 ulp and leaves it undefined on the
 * axes, where cloth at rest sits. Three halvings bring the tangent within reach of a short series.
 */
fn angleOf(cosine: f32, sine: f32) -> f32 {
  let radius = sqrt(cosine * cosine + sine * sine);
  var t = sine / max(radius + cosine, 1e-6 * radius + TINY);
  t /= 1.0 + sqrt(1.0 + t * t);
  t /= 1.0 + sqrt(1.0 + t * t);
  let s = t * t;
  return 8.0 * t * (1.0 - s * (1.0 / 3.0 - s * (0.2 - s * (1.0 / 7.0 - s / 9.0))));
}

/** `edge`, `left` and `right` lead from the hinge's first corner to the other three. */
fn evaluateBend(edge: vec3f, left: vec3f, right: vec3f, rest: vec2f) -> Bend {
  let edgeSquared = max(lengthSquared(edge), TINY);
  let edgeLength = sqrt(edgeSquared);
  let leftNormal = cross(edge, left);
  let rightNormal = cross(right, edge);
  let sine = dot(cross(direction(leftNormal), direction(rightNormal)), edge) / edgeLength;
  let cosine = dot(direction(leftNormal), direction(rightNormal));
  let angle = angleOf(cosine * rest.x + sine * rest.y, sine * rest.x - cosine * rest.y);

  // A wing turns the hinge by 1 / height. The height is kept above 1/1000 of the edge.
  let flattest = 1e-6 * edgeSquared * edgeSquared + TINY;
  let byLeft = leftNormal * (-edgeLength / max(lengthSquared(leftNormal), flattest));
  let byRight = rightNormal * (-edgeLength / max(lengthSquared(rightNormal), flattest));
  let byEnd = -(dot(left, edge) * byLeft + dot(right, edge) * byRight) / edgeSquared;
  return Bend(angle, mat4x3f(-(byEnd + byLeft + byRight), byEnd, byLeft, byRight));
}
