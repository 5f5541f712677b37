// What one draw looks like: a material of a piece, or a collider.

import package::geometry::numeric::direction;
import package::render::reflection::Coat;
import package::render::weave::{Weave, threadsAt};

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
  /** How far a highlight is drawn out across the grain, from 0 to 1. */
  anisotropy: f32,
  /** The share of the light from behind that comes through. */
  translucency: f32,
  /** Where its alpha is under this, the surface is not solid. */
  cutoff: f32,
  /** 1 if it is translucent there, and 0 if it is cut away. */
  sheer: u32,
  /** 1 if the colour map lies on white, which shows where the picture is transparent. */
  whitened: u32,
  wireframe: u32,
  /** As in `Corner`. Triangles of other batches are not drawn. */
  batch: u32,
  /** One more than its number, or 0 for cloth. */
  collider: u32,
  /** A bit for each map that it has, in the order of their bindings. */
  maps: u32,
  /** For each map, the two rows of the matrix from (u, v, 1) to the picture. With a w of 1, it takes metres of cloth in place of UVs. */
  rows: array<vec4f, 18>,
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
@group(1) @binding(15) var map7: texture_2d<f32>;
@group(1) @binding(16) var wrap7: sampler;
@group(1) @binding(17) var map8: texture_2d<f32>;
@group(1) @binding(18) var wrap8: sampler;
@group(1) @binding(19) var<uniform> weave: Weave;

fn hasMap(n: u32) -> bool {
  return extractBits(look.maps, n, 1u) != 0u;
}

/** Here and below, `uv` has the UVs and then the metres of cloth. */
fn inMap(n: u32, uv: vec4f) -> vec2f {
  return vec3f(select(uv.xy, uv.zw, look.rows[2u * n].w == 1.0), 1) * mat2x3f(look.rows[2u * n].xyz, look.rows[2u * n + 1u].xyz);
}

/**
 * White, and at no cost, where there is no such map. The maps are not passed as arguments, because compatibility
 * mode would then count every texture with every sampler, and it allows 16 such pairs.
 */
fn readMap(n: u32, uv: vec4f) -> vec4f {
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
    case 6u: {
      return textureSample(map6, wrap6, at);
    }
    case 7u: {
      return textureSample(map7, wrap7, at);
    }
    default: {
      return textureSample(map8, wrap8, at);
    }
  }
}

fn colorAt(uv: vec4f) -> vec4f {
  let texel = readMap(0u, uv);
  return look.color * select(texel, mix(vec4f(1), vec4f(texel.rgb, 1), texel.a), look.whitened == 1u);
}

/** A print is seen through the cloth from where it would be mirrored. A back print is then seen in its place. */
fn printedOn(color: vec4f, uv: vec4f) -> vec4f {
  let isBack = determinant(mat2x2f(dpdx(uv.xy), dpdy(uv.xy))) > 0.0;
  let ink = select(readMap(7u, uv) * f32(hasMap(7u)), readMap(8u, uv), isBack && hasMap(8u));
  return mix(color, vec4f(ink.rgb, 1), ink.a);
}

/** The ways in space in which two coordinates grow. */
fn axesOf(coordinates: vec2f, position: vec3f) -> mat2x3f {
  let dx = dpdx(coordinates);
  let dy = dpdy(coordinates);
  let steps = sign(dx.x * dy.y - dx.y * dy.x) * 1e3 * mat2x3f(dpdx(position), dpdy(position));
  return mat2x3f(direction(steps * vec2f(dy.y, -dx.y)), direction(steps * vec2f(-dy.x, dx.x)));
}

/** A surface that is `tilted` from its `normal`. The tilt follows a map's own axes, so its relief is raised on both sides of the cloth. */
fn tilted(normal: vec3f, tilt: vec3f, rise: f32) -> vec3f {
  return normalize(tilt + normal * (rise - dot(tilt, normal)));
}

/** `color` is that of its dye and prints. A normal map takes the place of the threads' relief. */
fn coatAt(uv: vec4f, position: vec3f, smoothed: vec3f, color: vec3f) -> Coat {
  var normal = smoothed;
  var shaded = color;
  var grain = vec3f();
  if weave.pitch > 0.0 {
    let axes = axesOf(uv.zw, position);
    let threads = threadsAt(uv.zw, mat2x2f(dpdx(uv.zw), dpdy(uv.zw)), weave);
    normal = tilted(smoothed, axes * -threads.yz, 1.0);
    shaded = saturate(color + threads.x * mix(color, 0.5 * sqrt(color), weave.paleness));
    grain = axes[1];
  }
  if hasMap(1u) {
    let relief = 2.0 * readMap(1u, uv).xyz - 1.0;
    normal = tilted(smoothed, look.normalScale * (axesOf(inMap(1u, uv), position) * vec2f(relief.x, -relief.y)), max(relief.z, 0.01));
  }
  let metal = readMap(2u, uv);
  return Coat(
    normal,
    shaded,
    look.metallic * metal.b,
    look.sheen * readMap(5u, uv).rgb + look.nap * sqrt(color),
    look.roughness * metal.g,
    max(look.sheenRoughness * readMap(6u, uv).a, 0.15),
    grain - normal * dot(grain, normal),
    look.anisotropy,
  );
}

fn opennessAt(uv: vec4f) -> f32 {
  return mix(1.0, readMap(3u, uv).r, look.occlusionStrength);
}

fn glowAt(uv: vec4f) -> vec3f {
  return look.emissive * readMap(4u, uv).rgb;
}
