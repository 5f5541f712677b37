// Rigid motion, for pins and colliders.

/** Rotate, then move. */
struct Pose {
  /** A unit quaternion. */
  rotation: vec4f,
  position: vec3f,
}

fn rotate(q: vec4f, v: vec3f) -> vec3f {
  return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

fn toWorld(pose: Pose, local: vec3f) -> vec3f {
  return rotate(pose.rotation, local) + pose.position;
}

fn toLocal(pose: Pose, point: vec3f) -> vec3f {
  return rotate(vec4f(-pose.rotation.xyz, pose.rotation.w), point - pose.position);
}

/** The most that the turn from `a` to `b` moves a point one metre from the pivot: 2 sin(θ/2). */
fn chordBetween(a: vec4f, b: vec4f) -> f32 {
  // Differences first, so that equal rotations give exactly 0.
  return length(a - b) * length(a + b);
}

/** Along the axis of the shorter turn from `a` to `b`, and 4 tan(θ/4) long, which is the most that `turnPartly` turns for each share. */
fn spinBetween(a: vec4f, b: vec4f) -> vec3f {
  let change = select(b, -b, dot(a, b) < 0.0) - a;
  return 4.0 * (a.w * change.xyz - change.w * a.xyz + cross(a.xyz, change.xyz)) / (1.0 + abs(dot(a, b)));
}

/** A share of the shorter turn from `a` to `b`. It needs no trigonometry, which WGSL has loose. */
fn turnPartly(a: vec4f, b: vec4f, share: f32) -> vec4f {
  if share <= 0.0 || all(a == b) {
    return a;
  }
  if share >= 1.0 {
    return b;
  }
  return normalize(mix(a, select(b, -b, dot(a, b) < 0.0), share));
}

fn movePartly(a: Pose, b: Pose, share: f32) -> Pose {
  let position = select(a.position + share * (b.position - a.position), b.position, share >= 1.0);
  return Pose(turnPartly(a.rotation, b.rotation, share), position);
}

/** The half sides of the box around a box that has the half sides `half`, and is turned by `q`. */
fn rotatedExtent(q: vec4f, half: vec3f) -> vec3f {
  return abs(rotate(q, vec3f(half.x, 0, 0))) + abs(rotate(q, vec3f(0, half.y, 0))) + abs(rotate(q, vec3f(0, 0, half.z)));
}
