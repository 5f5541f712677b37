// Draws the cloth and the colliders, into the depth maps and into the picture, and their shadow on the floor.

import package::geometry::numeric::direction;
import package::geometry::pose::{Pose, rotate, toWorld};
import package::render::light::{SKY_LIFT, SKY_LIGHTS, depthSampler, ditherAt, keyShare, lights, skyShare, skyTowards, view};
import package::render::look::{EVERY_BATCH, coatAt, colorAt, glowAt, look, opennessAt, printedOn};
import package::render::reflection::{fromLight, fromSky, toSrgb, toneMapped};
import package::state::colliders::COLLIDERS;

@group(0) @binding(2) var<uniform> safePoses: array<Pose, COLLIDERS>;

/** A `Corner` of `state/corner.wgsl`. */
struct Fetched {
  @location(0) position: vec3f,
  @location(1) color: vec3f,
  @location(2) normal: vec3f,
  @location(3) uv: vec2f,
  @location(4) flat: vec2f,
  @location(5) batch: u32,
}

struct Point {
  @builtin(position) screen: vec4f,
  @location(0) position: vec3f,
  @location(1) normal: vec3f,
  @location(2) uv: vec4f,
  @location(3) color: vec3f,
  /** Barycentric. */
  @location(4) weights: vec3f,
}

struct Flat {
  @builtin(position) screen: vec4f,
  @location(0) uv: vec4f,
}

/** Every batch draws all the spare slots, and those of other batches shrink to a point. */
fn inWorld(corner: Fetched) -> vec4f {
  if look.collider > 0u {
    return vec4f(toWorld(safePoses[look.collider - 1u], corner.position), 1);
  }
  return vec4f(corner.position * f32(look.batch == EVERY_BATCH || look.batch == corner.batch), 1);
}

@vertex
fn placeInLight(corner: Fetched, @builtin(instance_index) light: u32) -> Flat {
  return Flat(lights[light].toMap * inWorld(corner), vec4f(corner.uv, corner.flat));
}

/** Sheer cloth blocks its share of the texels. */
@fragment
fn cutShadow(point: Flat) {
  if colorAt(point.uv).a < select(look.cutoff, ditherAt(point.screen.xy), look.sheer == 1u) {
    discard;
  }
}

@vertex
fn placeSurface(corner: Fetched, @builtin(vertex_index) index: u32) -> Point {
  let position = inWorld(corner);
  var normal = corner.normal;
  if look.collider > 0u {
    normal = rotate(safePoses[look.collider - 1u].rotation, normal);
  }
  let weights = vec3f(vec3u(0, 1, 2) == vec3u(index % 3u));
  return Point(view.toScreen * position, position.xyz, normal, vec4f(corner.uv, corner.flat), corner.color * corner.color, weights);
}

/** The colour on the screen, and the alpha of the material. */
fn shade(point: Point, front: bool) -> vec4f {
  let smoothed = direction(point.normal) * select(-1.0, 1.0, front);
  let color = printedOn(colorAt(point.uv) * vec4f(point.color, 1), point.uv);
  let toEdges = point.weights / max(fwidth(point.weights), vec3f(1e-6));
  let ink = f32(look.wireframe) * saturate(1.1 - min(toEdges.x, min(toEdges.y, toEdges.z)));
  let coat = coatAt(point.uv, point.position, smoothed, color.rgb * (1.0 - 0.92 * ink));
  let normal = coat.normal;
  let toEye = direction(view.eye - point.position);
  let toKey = lights[SKY_LIGHTS].toLight;
  let dither = ditherAt(point.screen.xy);

  // What hides the sky also gives some of it back, and thin cloth lets some through in its own colour.
  let passing = look.translucency * sqrt(coat.color);
  let open = vec3f(skyShare(point.position, smoothed, 0.0, 0.0));
  let sky = opennessAt(point.uv) * mix(0.25 + passing, vec3f(1), open);
  let mirrored = skyTowards(normalize(mix(reflect(-toEye, normal), normal, coat.roughness * coat.roughness)), coat.roughness);
  var radiance = glowAt(point.uv) + sky * fromSky(coat, abs(dot(normal, toEye)), skyTowards(normal, 1.0), mirrored);
  let facing = dot(smoothed, toKey);
  let direct = fromLight(coat, toEye, toKey) * saturate(8.0 * facing + 1.0) + 2.0 * passing * coat.color * saturate(-facing);
  if any(direct > vec3f()) {
    radiance += view.keyLight * direct * keyShare(point.position, sign(facing) * smoothed, 0.018, dither);
  }
  return vec4f(toSrgb(toneMapped(view.exposure * max(radiance, vec3f()))), color.a);
}

@fragment
fn shadeSolid(point: Point, @builtin(front_facing) front: bool) -> @location(0) vec4f {
  let color = shade(point, front);
  if color.a < look.cutoff {
    discard;
  }
  return vec4f(color.rgb, 1);
}

// What is sheer is drawn over all that is solid, one layer at a time and from the back. The layers' depths are peeled first.

@group(3) @binding(0) var nearerLayer: texture_depth_2d;
@group(3) @binding(1) var ownLayer: texture_depth_2d;

/** Where to look up a fragment in those, and a depth a little nearer, since a pixel's samples may have another triangle of the same layer. */
fn inLayers(screen: vec4f) -> vec3f {
  return vec3f(screen.xy / view.pixels, screen.z - 0.05 * fwidth(screen.z) - 3e-7);
}

fn isBehindNearer(at: vec3f) -> bool {
  return textureSampleCompareLevel(nearerLayer, depthSampler, at.xy, at.z) < 0.5;
}

@fragment
fn peel(point: Point) {
  if !isBehindNearer(inLayers(point.screen)) {
    discard;
  }
}

@fragment
fn shadeSheer(point: Point, @builtin(front_facing) front: bool) -> @location(0) vec4f {
  let at = inLayers(point.screen);
  if !isBehindNearer(at) || textureSampleCompareLevel(ownLayer, depthSampler, at.xy, at.z) < 0.5 {
    discard;
  }
  let color = shade(point, front);
  return vec4f(color.rgb, 1) * select(0.0, color.a, color.a < look.cutoff);
}

// The floor is only its shadow, so that it suits any page. That is soft, and is worked out in a small texture.

@group(2) @binding(2) var floorShadow: texture_2d<f32>;
@group(2) @binding(3) var floorSampler: sampler;

fn onFloor(uv: vec2f) -> vec3f {
  return view.floorCentre + view.floorRadius * (2.0 * vec3f(uv.x, 0.5, uv.y) - 1.0);
}

fn cornerOfSquare(index: u32) -> vec2f {
  return vec2f(f32(index >> 1u), f32(index & 1u));
}

@vertex
fn coverFloor(@builtin(vertex_index) index: u32) -> Flat {
  let uv = cornerOfSquare(index);
  return Flat(vec4f(uv * vec2f(2, -2) + vec2f(-1, 1), 0, 1), uv.xyxy);
}

@fragment
fn shadowFloor(point: Flat) -> @location(0) vec4f {
  let up = vec3f(0, 1, 0);
  // `skyShare` lifts its point, which would miss cloth that lies on the floor.
  let position = onFloor(point.uv.xy) - SKY_LIFT * view.radius * up;
  // Each of two by two texels takes other taps, and `shadeFloor` averages them.
  let dither = dot(fract(point.screen.xy / 2.0), vec2f(1, 0.5)) - 0.25;
  var lit = 0.3 * keyShare(position, up, 0.1, dither);
  for (var n = dither; n < 4.0; n += 1.0) {
    lit += 0.175 * skyShare(position, up, 0.15, n / 4.0);
  }
  let fade = 1.0 - smoothstep(0.2, 0.5, distance(point.uv.xy, vec2f(0.5)));
  return vec4f(0.75 * fade * pow(max(0.98 - lit, 1e-6), 1.4));
}

@vertex
fn placeFloor(@builtin(vertex_index) index: u32) -> Flat {
  let uv = cornerOfSquare(index);
  return Flat(view.toScreen * vec4f(onFloor(uv), 1), uv.xyxy);
}

/** It also fades towards the edges of the picture, which would otherwise cut it off. */
@fragment
fn shadeFloor(point: Flat) -> @location(0) vec4f {
  let clip = view.toScreen * vec4f(onFloor(point.uv.xy), 1);
  let inside = smoothstep(vec2f(), vec2f(0.3, 0.12), 1.0 - abs(clip.xy / clip.w));
  var shadow = 0.0;
  for (var n = 0u; n < 4u; n++) {
    let offset = (cornerOfSquare(n) - 0.5) / vec2f(textureDimensions(floorShadow));
    shadow += 0.25 * textureSampleLevel(floorShadow, floorSampler, point.uv.xy + offset, 0.0).r;
  }
  return vec4f(0, 0, 0, saturate(view.shadowIntensity * inside.x * inside.y * shadow));
}
