// One key light, and a sky that is sampled from a few directions. Each of those has its own depth map, in one
// atlas. They are a white studio's, or come from a panorama.

import package::geometry::numeric::PI;

const SKY_LIGHTS = 12u;
const KEY_TAPS = 12.0;
const GOLDEN_ANGLE = 2.3999632;
/** A point looks at the sky from this many scene radii off its surface, which would shade itself. */
const SKY_LIFT = 0.025;

struct View {
  toScreen: mat4x4f,
  eye: vec3f,
  /** Of the ball around the scene. Blurs are measured in it. */
  radius: f32,
  floorCentre: vec3f,
  floorRadius: f32,
  /** The sky is a little brighter this way, opposite the key light. */
  toFill: vec3f,
  exposure: f32,
  /** The key light's irradiance over π. */
  keyLight: vec3f,
  shadowIntensity: f32,
  /** The size of the picture. */
  pixels: vec2f,
  /** Turns by which the panorama has gone round with the camera. */
  turn: f32,
  hasPanorama: u32,
}

struct Light {
  /** To the clip space of its depth map. */
  toMap: mat4x4f,
  /** The middle of that map in the atlas, and half its size, negative in y. */
  tile: vec4f,
  toLight: vec3f,
}

@group(0) @binding(0) var<uniform> view: View;
/** The sky's, and then the key light. */
@group(0) @binding(1) var<uniform> lights: array<Light, 13>;
/** Each mipmap is blurred for a rougher surface, and the last for a matt one. */
@group(0) @binding(3) var panorama: texture_2d<f32>;
@group(0) @binding(4) var panoramaSampler: sampler;
@group(2) @binding(0) var depthMaps: texture_depth_2d;
@group(2) @binding(1) var depthSampler: sampler_comparison;

/** The sky's radiance around a direction, for a surface of that `roughness`. In the studio, downwards it is the floor's. */
fn skyTowards(way: vec3f, roughness: f32) -> vec3f {
  if view.hasPanorama == 0u {
    return vec3f(0.54 + mix(2.5, 1.0, roughness) * (0.1 * way.y + 0.18 * dot(way, view.toFill)));
  }
  let at = vec2f(0.5 + view.turn + atan2(way.z, way.x + 1e-9) / (2.0 * PI), acos(clamp(way.y, -1.0, 1.0)) / PI);
  return textureSampleLevel(panorama, panoramaSampler, at, 4.5 * roughness).rgb;
}

/** A number in [0, 1) for each pixel, far from those of its neighbours (Jimenez, 2014). */
fn ditherAt(pixel: vec2f) -> f32 {
  return fract(52.982918 * fract(dot(pixel, vec2f(0.06711056, 0.00583715))));
}

/** Where a spiral of taps starts. */
fn firstSpoke(dither: f32) -> vec2f {
  return vec2f(cos(6.2831853 * dither), sin(6.2831853 * dither));
}

/** A golden angle further round, which fills a disc evenly. */
fn nextSpoke(spoke: vec2f) -> vec2f {
  return mat2x2f(cos(GOLDEN_ANGLE), sin(GOLDEN_ANGLE), -sin(GOLDEN_ANGLE), cos(GOLDEN_ANGLE)) * spoke;
}

/** Whether light `n` reaches a point of its clip space. Nothing outside its map is in shadow. */
fn reaches(n: u32, point: vec3f) -> f32 {
  let lit = textureSampleCompareLevel(depthMaps, depthSampler, lights[n].tile.xy + lights[n].tile.zw * point.xy, min(point.z, 1.0));
  return select(lit, 1.0, max(abs(point.x), abs(point.y)) > 0.99);
}

/** The share of the key light on a disc of surface. The disc is dished, to clear its own folds. */
fn keyShare(position: vec3f, normal: vec3f, blur: f32, dither: f32) -> f32 {
  let toMap = lights[SKY_LIGHTS].toMap;
  let across = normalize(cross(normal, select(vec3f(1, 0, 0), vec3f(0, 1, 0), abs(normal.x) > 0.7)));
  let axes = blur * view.radius * mat3x3f(toMap[0].xyz, toMap[1].xyz, toMap[2].xyz) *
    mat3x3f(across, cross(normal, across), 0.3 * (normal + lights[SKY_LIGHTS].toLight));
  let centre = (toMap * vec4f(position + 0.006 * view.radius * normal, 1)).xyz;
  var lit = 0.0;
  var spoke = firstSpoke(dither);
  for (var n = dither; n < KEY_TAPS; n += 1.0) {
    lit += reaches(SKY_LIGHTS, centre + axes * vec3f(spoke, 1) * sqrt(n / KEY_TAPS));
    spoke = nextSpoke(spoke);
  }
  return lit / KEY_TAPS;
}

/** The share of the sky that a point sees. `blur` is how far to the side each light is looked up. */
fn skyShare(position: vec3f, normal: vec3f, blur: f32, dither: f32) -> f32 {
  let lifted = vec4f(position + SKY_LIFT * view.radius * normal, 1);
  // No light shines up, so what faces down is taken to see a floor that is in its own shadow.
  var sum = vec2f(0.3, 1) * (0.02 + 1.5 * saturate(-normal.y));
  var spoke = firstSpoke(dither);
  for (var n = 0u; n < SKY_LIGHTS; n++) {
    let facing = dot(normal, lights[n].toLight);
    if facing > 0.0 {
      let aside = blur * sqrt(fract(5.0 * dither + 0.38 * f32(n))) * vec3f(spoke, -0.12);
      sum += facing * vec2f(reaches(n, (lights[n].toMap * lifted).xyz + aside), 1);
    }
    spoke = nextSpoke(spoke);
  }
  return sum.x / sum.y;
}
