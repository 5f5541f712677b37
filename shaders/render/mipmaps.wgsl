// Draws one mipmap level from the level above. Both are filtered as linear light.

@group(0) @binding(0) var larger: texture_2d<f32>;
@group(0) @binding(1) var bilinear: sampler;

struct Texel {
  @builtin(position) screen: vec4f,
  @location(0) uv: vec2f,
}

@vertex
fn coverLevel(@builtin(vertex_index) corner: u32) -> Texel {
  let uv = 2.0 * vec2f(f32(corner & 1u), f32(corner >> 1u));
  return Texel(vec4f(uv * vec2f(2, -2) + vec2f(-1, 1), 0, 1), uv);
}

/** Texels count by their alpha, so that the colour under transparent ones does not bleed. */
@fragment
fn halve(texel: Texel) -> @location(0) vec4f {
  let size = fwidth(texel.uv);
  var sum = vec4f();
  for (var n = 0u; n < 4u; n++) {
    let offset = 0.5 * vec2f(f32(n & 1u), f32(n >> 1u)) - 0.25;
    let part = textureSampleLevel(larger, bilinear, texel.uv + size * offset, 0.0);
    sum += vec4f(part.rgb, 1) * max(part.a, 1e-3);
  }
  return vec4f(sum.rgb / sum.a, sum.a / 4.0);
}
