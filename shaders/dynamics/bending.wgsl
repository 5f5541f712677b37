// The angle of a hinge about its rest shape. `state/hinges.wgsl` turns angles into an energy.

import package::geometry::numeric::{PI, TINY, direction, lengthSquared};

struct Bend {
  /** The slopes of θ at the left and the right wing, times a scale. */
  left: vec3f,
  /** θ − θ_rest, in [−π, π]. */
  angle: f32,
  right: vec3f,
  /** How far each wing's foot is past the middle of the edge, for `unpack2x16float`. Only H uses these. */
  feet: u32,
}

/**
 * atan2(sine, cosine). WGSL lets the built-in be off by 4096 ulp and leaves it undefined on the
 * axes, where cloth at rest sits. Three halvings bring the tangent within reach of a short series.
 */
fn angleOf(cosine: f32, sine: f32) -> f32 {
  var t = sine / max(sqrt(cosine * cosine + sine * sine) + abs(cosine), TINY);
  t /= 1.0 + sqrt(1.0 + t * t);
  t /= 1.0 + sqrt(1.0 + t * t);
  let s = t * t;
  let acute = 8.0 * t * (1.0 - s * (1.0 / 3.0 - s * (0.2 - s * (1.0 / 7.0 - s / 9.0))));
  return select(acute, select(PI, -PI, sine < 0.0) - acute, cosine < 0.0);
}

/** Where a wing stands over its edge, from 0 at the first end to 1 at the second. */
fn footOf(edge: vec3f, wing: vec3f) -> f32 {
  return dot(wing, edge) / max(lengthSquared(edge), TINY);
}

/** `spans` lead from the hinge's first corner to the other three. */
fn evaluateBend(spans: mat3x3f, restAngle: f32, scale: f32) -> Bend {
  let edge = spans[0];
  let edgeSquared = max(lengthSquared(edge), TINY);
  let edgeLength = sqrt(edgeSquared);
  let leftNormal = cross(edge, spans[1]);
  let rightNormal = cross(spans[2], edge);
  let sine = dot(cross(direction(leftNormal), direction(rightNormal)), edge) / edgeLength;
  let angle = angleOf(dot(direction(leftNormal), direction(rightNormal)), sine) - restAngle;

  // A wing turns the hinge by 1 / height. The height is kept above 1/1000 of the edge.
  let flattest = 1e-6 * edgeSquared * edgeSquared + TINY;
  let feet = vec2f(footOf(edge, spans[1]), footOf(edge, spans[2])) - 0.5;
  return Bend(
    leftNormal * (-scale * edgeLength / max(lengthSquared(leftNormal), flattest)),
    angle - 2.0 * PI * round(angle / (2.0 * PI)),
    rightNormal * (-scale * edgeLength / max(lengthSquared(rightNormal), flattest)),
    pack2x16float(clamp(feet, vec2f(-6e4), vec2f(6e4))),
  );
}
