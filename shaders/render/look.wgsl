// What one draw looks like: a material of a piece, or a collider.

import package::geometry::numeric::direction;
import package::render::reflection::Coat;

/** The batch that takes every triangle. */
const EVERY_BATCH = 4294967295u;

struct Look {
  /** Linear, with alpha. */
  color: vec4f,
  emissive: vec3f,
  metallic: f32,
  sheen: vec3f,
  roughness: f32,
  sheenRoughness: f32,
  /** Sheen in the fibres' own colour, which is paler than the cloth's. */
  nap: f32,
  normalScale: f32,
  occlusionStrength: f32,
  /** Where its alpha is under this, the surface is not solid. */
  cutoff: f32,
  /** 1 if it is translucent there, and 0 if it is cut away. */
  sheer: u32,
  /** 1 if the colour map is printed on white, which shows where the picture is transparent. */
  printed: u32,
  wireframe: u32,
  /** As in `Corner`. Triangles of other batches are not drawn. */
  batch: u32,
  /** One more than its number, or 0 for cloth. */
  collider: u32,
  /** A bit for each map that it has, in the order of their bindings. */
  maps: u32,
  /** For each map, the two rows of the matrix from (u, v, 1) to the picture. */
  rows: array<vec4f, 14>,
}

@group(1) @binding(0) var<uniform> look: Look;
@group(1) @binding(1) var map0: texture_2d<f32>;
@group(1) @binding(2) var wrap0: sampler;
@group(1) @binding(3) var map1: texture_2d<f32>;
@group(1) @binding(4) var wrap1: sampler;
@group(1) @binding(5) var map2: texture_2d<f32>;
@group(1) @binding(6) var wrap2: sampler;
@group(1) @binding(7) var map3: texture_2d<f32>;
@group(1) @binding(8) var wrap3: sampler;
@group(1) @binding(9) var map4: texture_2d<f32>;
@group(1) @binding(10) var wrap4: sampler;
@group(1) @binding(11) var map5: texture_2d<f32>;
@group(1) @binding(12) var wrap5: sampler;
@group(1) @binding(13) var map6: texture_2d<f32>;
@group(1) @binding(14) var wrap6: sampler;

fn hasMap(n: u32) -> bool {
  return extractBits(look.maps, n, 1u) != 0u;
}

fn inMap(n: u32, uv: vec2f) -> vec2f {
  return vec3f(uv, 1) * mat2x3f(look.rows[2u * n].xyz, look.rows[2u * n + 1u].xyz);
}

/**
 * White, and at no cost, where there is no such map. The maps are not passed as arguments, because compatibility
 * mode would then count every texture with every sampler, and it allows 16 such pairs.
 */
fn readMap(n: u32, uv: vec2f) -> vec4f {
  if !hasMap(n) {
    return vec4f(1);
  }
  let at = inMap(n, uv);
  switch n {
    case 0u: {
      return textureSample(map0, wrap0, at);
    }
    case 1u: {
      return textureSample(map1, wrap1, at);
    }
    case 2u: {
      return textureSample(map2, wrap2, at);
    }
    case 3u: {
      return textureSample(map3, wrap3, at);
    }
    case 4u: {
      return textureSample(map4, wrap4, at);
    }
    case 5u: {
      return textureSample(map5, wrap5, at);
    }
    default: {
      return textureSample(map6, wrap6, at);
    }
  }
}

fn colorAt(uv: vec2f) -> vec4f {
  let texel = readMap(0u, uv);
  return look.color * select(texel, mix(vec4f(1), vec4f(texel.rgb, 1), texel.a), look.printed == 1u);
}

/** The tangents follow the map's own axes, so its relief is raised on both sides of the cloth. */
fn normalAt(uv: vec2f, position: vec3f, normal: vec3f) -> vec3f {
  if !hasMap(1u) {
    return normal;
  }
  let relief = 2.0 * readMap(1u, uv).xyz - 1.0;
  let dx = dpdx(inMap(1u, uv));
  let dy = dpdy(inMap(1u, uv));
  let steps = sign(dx.x * dy.y - dx.y * dy.x) * mat2x3f(dpdx(position), dpdy(position));
  let right = direction(steps * vec2f(dy.y, -dx.y));
  let up = direction(steps * vec2f(dy.x, -dx.x));
  let tilt = look.normalScale * (relief.x * right + relief.y * up);
  return normalize(tilt + normal * (max(relief.z, 0.01) - dot(tilt, normal)));
}

fn coatAt(uv: vec2f, color: vec3f) -> Coat {
  let metal = readMap(2u, uv);
  return Coat(
    color,
    look.metallic * metal.b,
    look.sheen * readMap(5u, uv).rgb + look.nap * sqrt(color),
    look.roughness * metal.g,
    max(look.sheenRoughness * readMap(6u, uv).a, 0.15),
  );
}

fn opennessAt(uv: vec2f) -> f32 {
  return mix(1.0, readMap(3u, uv).r, look.occlusionStrength);
}

fn glowAt(uv: vec2f) -> vec3f {
  return look.emissive * readMap(4u, uv).rgb;
}
