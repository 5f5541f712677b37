// The mesh, for the kernels that change it. These are the buffers of `cloth.wgsl` under other
// names, so that all other kernels can bind them read-only. No kernel may use both names.

import package::gpu::dispatch::argument;
import package::state::cloth::{Across, Hinge, Triangle, Vertex, world};

struct Edits {
  /** 1 if this time step has split or merged an edge. */
  changed: atomic<u32>,
  /** 1 if it has agreed on a split. */
  agreed: atomic<u32>,
}

/** What the rebuild has handed out: hinges, and places in `links` and in `stencils`. */
struct Ledger {
  hinges: atomic<u32>,
  links: atomic<u32>,
  stencils: atomic<u32>,
}

@group(0) @binding(40) var<storage, read_write> newVertices: array<Vertex>;
@group(0) @binding(41) var<storage, read_write> newTriangles: array<Triangle>;
@group(0) @binding(42) var<storage, read_write> newLinks: array<u32>;
@group(0) @binding(43) var<storage, read_write> newHinges: array<Hinge>;
@group(0) @binding(39) var<storage, read_write> newStencils: array<Across>;
@group(0) @binding(45) var<storage, read_write> ledger: Ledger;
@group(0) @binding(49) var<storage, read_write> edits: Edits;
/** The words of those two, for kernels that only read them. */
@group(0) @binding(51) var<uniform> handedOut: vec4u;
@group(0) @binding(52) var<uniform> edited: vec4u;

/** `argument` is 1 for a rebuild that the CPU asks for. */
fn isRebuilding() -> bool {
  return argument == 1u || edited.x != 0u;
}

fn isFilled(t: u32) -> bool {
  return t < world.triangleCount && newTriangles[t].corners.x != newTriangles[t].corners.y;
}

/** Triangle `n` of vertex `i`. A fan is in rising order. */
fn fanEntry(i: u32, n: u32) -> u32 {
  return newLinks[newVertices[i].fan + n];
}

/** Which of the corners is vertex `i`. */
fn placeOf(corners: vec3u, i: u32) -> u32 {
  return u32(corners.y == i) + 2u * u32(corners.z == i);
}

/** The ends of side `k`, which is across from corner `k`. */
fn endsOf(corners: vec3u, k: u32) -> vec2u {
  return vec2u(corners[(k + 1u) % 3u], corners[(k + 2u) % 3u]);
}

/** The side that has these `ends`. */
fn sideOf(corners: vec3u, ends: vec2u) -> u32 {
  return 3u - placeOf(corners, ends.x) - placeOf(corners, ends.y);
}
