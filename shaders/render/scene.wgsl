// Draws the cloth, the colliders and the floor, under a sky and one light that casts soft shadows.

import package::gpu::numeric::direction;
import package::mesh::cloth::Triangle;
import package::mesh::edit::Facet;
import package::mesh::pose::{rotate, toWorld};
import package::colliders::state::Placement;

const SHADOW_TEXELS = 1024u;
const SHADOW_TAPS = 12u;
const GOLDEN_ANGLE = 2.3999632;

// Linear colours.
const FLOOR = vec3f(0.70, 0.68, 0.65);
const SUN = vec3f(0.85, 0.80, 0.72);
const SKY = vec3f(0.52, 0.55, 0.60);
const GROUND = vec3f(0.20, 0.18, 0.16);

struct View {
  toScreen: mat4x4f,
  toShadow: mat4x4f,
  eye: vec3f,
  /** The width of a shadow texel in metres. */
  texel: f32,
  toLight: vec3f,
  floorCentre: vec3f,
  floorRadius: f32,
}

/** One piece or collider. */
struct Look {
  /** Linear colours, which multiply the texture. */
  outside: vec3f,
  sheen: f32,
  inside: vec3f,
  /** Among the pieces, or the colliders. */
  number: u32,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<storage, read> safePositions: array<vec3f>;
@group(0) @binding(2) var<storage, read> smoothedNormals: array<vec3f>;
@group(0) @binding(3) var<storage, read> safePlacements: array<Placement>;
@group(0) @binding(4) var<storage, read> clothTriangles: array<Triangle>;
@group(0) @binding(5) var<storage, read> clothFacets: array<Facet>;
@group(1) @binding(0) var<uniform> look: Look;
@group(1) @binding(1) var picture: texture_2d<f32>;
@group(1) @binding(2) var pictureSampler: sampler;
@group(2) @binding(0) var shadowMap: texture_depth_2d;
@group(2) @binding(1) var shadowSampler: sampler_comparison;

struct Point {
  @builtin(position) screen: vec4f,
  @location(0) position: vec3f,
  @location(1) normal: vec3f,
  @location(2) uv: vec2f,
}

/** Whether this pipeline draws the shadow map. */
override fromLight = false;

fn project(position: vec3f) -> vec4f {
  return select(view.toScreen * vec4f(position, 1), view.toShadow * vec4f(position, 1), fromLight);
}

/** Each corner has its own UVs, so a seam needs no second vertex in the simulation. */
@vertex
fn placeCloth(@builtin(vertex_index) corner: u32) -> Point {
  let t = corner / 3u;
  // Every piece draws all the spare slots, and those of other pieces shrink to a point.
  let i = select(0u, clothTriangles[t].corners[corner % 3u], clothFacets[t].piece == look.number);
  return Point(project(safePositions[i]), safePositions[i], smoothedNormals[i], clothFacets[t].uvs[corner % 3u]);
}

@vertex
fn placeCollider(@location(0) local: vec3f, @location(1) normal: vec3f) -> Point {
  let pose = safePlacements[look.number].pose;
  let position = toWorld(pose, local);
  return Point(project(position), position, rotate(pose.rotation, normal), vec2f());
}

@vertex
fn placeFloor(@builtin(vertex_index) corner: u32) -> Point {
  let offset = vec3f(f32(corner & 1u), 0.5, f32(corner >> 1u)) * 2.0 - 1.0;
  let position = view.floorCentre + view.floorRadius * offset;
  return Point(view.toScreen * vec4f(position, 1), position, vec3f(0, 1, 0), vec2f());
}

/** How much of the light reaches a point, over a disc of `blur` texels. */
fn sunlight(position: vec3f, normal: vec3f, blur: f32) -> f32 {
  let lifted = position + (1.5 * normal + view.toLight) * (blur * view.texel);
  let shadow = (view.toShadow * vec4f(lifted, 1)).xyz;
  let centre = shadow.xy * vec2f(0.5, -0.5) + 0.5;
  var lit = 0.0;
  for (var tap = 0u; tap < SHADOW_TAPS; tap++) {
    let angle = GOLDEN_ANGLE * f32(tap);
    let reach = blur * sqrt((f32(tap) + 0.5) / f32(SHADOW_TAPS)) / f32(SHADOW_TEXELS);
    let at = centre + reach * vec2f(cos(angle), sin(angle));
    lit += textureSampleCompareLevel(shadowMap, shadowSampler, at, min(shadow.z, 1.0));
  }
  return lit / f32(SHADOW_TAPS);
}

fn toSrgb(linear: vec3f) -> vec3f {
  let c = saturate(linear);
  return select(1.055 * pow(max(c, vec3f(1e-6)), vec3f(1.0 / 2.4)) - 0.055, 12.92 * c, c < vec3f(0.0031308));
}

@fragment
fn shadeSurface(point: Point, @builtin(front_facing) outside: bool) -> @location(0) vec4f {
  let normal = direction(point.normal) * select(-1.0, 1.0, outside);
  let texel = textureSample(picture, pictureSampler, vec2f(point.uv.x, 1.0 - point.uv.y));
  let colour = select(look.inside, look.outside, outside) * mix(vec3f(1), texel.rgb, texel.a);
  // Light wraps a little way round a fold, and fibres catch it at grazing angles.
  let facing = saturate((dot(normal, view.toLight) + 0.15) / 1.15);
  let grazing = 1.0 - abs(dot(normal, direction(view.eye - point.position)));
  let sheen = look.sheen * grazing * grazing * grazing * sqrt(colour);
  let light = mix(GROUND, SKY, 0.5 + 0.5 * normal.y) +
    SUN * facing * sunlight(point.position, normal, 4.0);
  return vec4f(toSrgb((colour + sheen) * light), 1);
}

/** A disc that fades into the page. */
@fragment
fn shadeFloor(point: Point) -> @location(0) vec4f {
  let away = distance(point.position, view.floorCentre) / view.floorRadius;
  let alpha = 1.0 - smoothstep(0.35, 1.0, away);
  let light = SKY + SUN * view.toLight.y * sunlight(point.position, vec3f(), 6.0);
  return vec4f(toSrgb(FLOOR * light) * alpha, alpha);
}
