// A vertex as it is drawn. Triangles that differ in any of this have their own, so a seam or a hard edge needs no
// second vertex in the simulation.

struct Corner {
  position: vec3f,
  /** For `unpack4x8unorm`: the square roots of its linear colour. */
  color: u32,
  /** From `packNormal`. It is on the side from which the triangle is counter-clockwise. */
  normal: vec2u,
  uv: vec2f,
  /** Metres across the grain and along it. */
  flat: vec2f,
  /** The piece, plus PIECES times the material. Only the simulated triangles need it. */
  batch: u32,
}

fn packNormal(normal: vec3f) -> vec2u {
  return vec2u(pack2x16snorm(normal.xy), pack2x16snorm(vec2f(normal.z, 0)));
}

fn unpackNormal(packed: vec2u) -> vec3f {
  return vec3f(unpack2x16snorm(packed.x), unpack2x16snorm(packed.y).x);
}
