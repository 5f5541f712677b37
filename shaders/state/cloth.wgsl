// The cloth as every stage sees it. Units are SI throughout.

import package::state::tuning::{LIFTING_SPEED, MAX_DISPLACEMENT};

/** Connected parts of the cloth are numbered modulo this. */
const PARTS = 32u;
/** The most pieces in a scene, with their panels. */
const PIECES = 256u;

/** Stands for no triangle, hinge or vertex. */
const NONE = 0xffffffffu;

/** The loaded mesh's vertices come first. The slots after them are spare, for splits to fill. */
struct Vertex {
  /** Where it was loaded. */
  rest: vec3f,
  /** A third of the rest area of its triangles, and of their mass. */
  area: f32,
  mass: f32,
  /** One more than the number of the pin that holds it, or 0. */
  pin: u32,
  /** 1 inside the ring around a spot where the input already intersects. */
  tangled: u32,
  /** A bit for each collider that it came in inside of, or in the ring around such a spot. */
  buried: u32,
  piece: u32,
  part: u32,
  /** The mean rest length of its edges as loaded. A split's vertex has the mean of its parents'. */
  spacing: f32,
  /** The longest of them. */
  longestEdge: f32,
  /** That of its piece. */
  medianEdge: f32,
  /** The other ends of its edges, in `links`. */
  neighbours: u32,
  edgeCount: u32,
  /** Its triangles in `links`. A slot with none is empty. */
  fan: u32,
  fanCount: u32,
  /** Its hinges in `stencils`: those that it is an end of, and then those that it is a wing of. */
  stencil: u32,
  endCount: u32,
  wingCount: u32,
  /** The ends of the edge that was split to make it. */
  parents: vec2u,
  /** 0 as loaded. Otherwise more than that of every vertex it was joined to when it was made. */
  generation: u32,
  /** The most splits between it and a loaded vertex, through its parents. */
  depth: u32,
  /** The least and the most of its edges' rest lengths, over their lengths as loaded. */
  restRatios: vec2f,
  /** That of its first triangle. */
  fabric: u32,
}

/**
 * A triangle holds its own rest shape and fabric, and the triangles need not fit together in space.
 * Each spare vertex slot owns two triangle slots. An empty one has three equal corners.
 */
struct Triangle {
  corners: vec3u,
  area: f32,
  /** The deformed warp direction is Σ warp[k] x[k], of length 1 at rest. */
  warp: vec3f,
  /** Its place in `fabrics`. */
  fabric: u32,
  weft: vec3f,
  /** The loaded triangle that it is, or is a part of. That one has what drawing needs. */
  origin: u32,
  /**
   * How far it is turned about each of its sides at rest, in 2⁻³² turns. Side k runs from corner
   * k + 1 to corner k + 2. The triangles on an edge all measure from the same direction. Each is written
   * by the thread of its own hinge, which a vector would not allow.
   */
  azimuths: array<u32, 3>,
}

/**
 * An edge with its left and right triangle. On a border there is only the left. Where more than two
 * triangles share an edge, each is hinged to the one before.
 */
struct Hinge {
  /** The two ends of the edge, then the two wings. On a border the wings are the same. */
  corners: vec4u,
  /**
   * The hinges on the other sides of the left triangle, then of the right. They are NONE for a
   * triangle that is missing, or that belongs to an earlier hinge on this edge.
   */
  partners: vec4u,
  /** Each triangle adds D (its weight · this angle + Σ its couplings · its partners' angles) to the moment. */
  couplings: vec4f,
  weights: vec2f,
  /** With these weights and no couplings, it would be at least as stiff in every mode. */
  bounds: vec2f,
  /** The two triangles. The right is NONE on a border. */
  faces: vec2u,
  restAngle: f32,
  /** The hinge on this edge whose left triangle is this one's right, or NONE. */
  next: u32,
}

/** A vertex's way across a hinge: from an end to the other end, or from a wing to the other wing. */
struct Across {
  vertex: u32,
  /** Twice the hinge's number, plus 1 if the way starts from its second end or its right wing. */
  hinge: u32,
}

/** What a triangle is made of. Each piece has one, and so has each of its panels. */
struct Fabric {
  /** N/m along the warp, along the weft, and in shear. */
  stretchStiffness: vec3f,
  /** N·m */
  bendStiffness: f32,
  /** kg/m² */
  density: f32,
  /** The longest an edge should get, over its rest length. */
  stretchLimit: f32,
  /** N/m that an edge has gained when it gets there. */
  limitStiffness: f32,
  friction: f32,
  /** 1/s */
  damping: f32,
  /** The gap between layers. 0 leaves it to the repulsion distance. */
  thickness: f32,
  /** The share of a fold that stays. */
  crease: f32,
  /** What the rest lengths in its triangles are multiplied by. */
  restScale: f32,
  /** What gravity is multiplied by. It is 1 but for cloth that is being put on, which feels no air. */
  gravityScale: f32,
  /** 1 if it was cut flat, so that the shape in which it was loaded is not its rest shape. */
  isFlat: u32,
}

struct World {
  gravity: vec3f,
  timestep: f32,
  /** The mean wind, and how many metres it has blown. */
  wind: vec3f,
  windRun: f32,
  airDensity: f32,
  /** The lowest height of a vertex; -HUGE without a floor. */
  floorHeight: f32,
  /** No guard's separation may shrink below this. */
  gapFloor: f32,
  coupling: f32,
  /** Slots, the empty ones included. */
  vertexCount: u32,
  triangleCount: u32,
  hingeCount: u32,
  /** Where the spare slots start. */
  loadedVertices: u32,
  loadedTriangles: u32,
  partCount: u32,
  colliderCount: u32,
}

/** What the dynamics solver and the collision steps hand to one another. */
struct Motion {
  /** The dynamics state. The solver only reads it; coupling writes it. */
  position: vec3f,
  velocity: vec3f,
  /** 1 if something in the way kept it from its pin in the last time step. */
  stopped: u32,
  /** The solver's target for this time step, as a move from `position`. Any bits may be here. */
  displacement: vec3f,
  /** How far that leaves a pinned vertex from where its pin wants it. It is only reported. */
  shortfall: f32,
}

@group(0) @binding(1) var<uniform> world: World;
@group(0) @binding(2) var<storage, read> vertices: array<Vertex>;
@group(0) @binding(3) var<storage, read> links: array<u32>;
@group(0) @binding(4) var<storage, read> triangles: array<Triangle>;
@group(0) @binding(5) var<storage, read> hinges: array<Hinge>;
@group(0) @binding(6) var<storage, read_write> motions: array<Motion>;
@group(0) @binding(62) var<storage, read> stencils: array<Across>;
/** The safe state. Only `safety/commit.wgsl` writes it. Safari packs an array of `vec3f`, so w is padding. */
@group(0) @binding(7) var<storage, read> positions: array<vec4f>;
@group(0) @binding(15) var<uniform> fabrics: array<Fabric, PIECES>;

fn isVertex(i: u32) -> bool {
  return i < world.vertexCount && vertices[i].fanCount > 0u;
}

fn isTriangle(t: u32) -> bool {
  return t < world.triangleCount && triangles[t].corners.x != triangles[t].corners.y;
}

/** For what acts on the surface at a vertex: friction, damping and thickness. */
fn fabricOf(i: u32) -> Fabric {
  return fabrics[vertices[i].fabric];
}

fn frictionBetween(a: u32, b: u32) -> f32 {
  return sqrt(fabricOf(a).friction * fabricOf(b).friction);
}

fn isPinned(i: u32) -> bool {
  return vertices[i].pin != 0u;
}

/** The floor for a vertex that starts at `height`. One that starts under it is lifted, not thrown. */
fn floorFor(height: f32) -> f32 {
  return min(world.floorHeight, height + LIFTING_SPEED * world.timestep);
}

fn massOf(i: u32) -> f32 {
  return vertices[i].mass;
}

/** Zero for a pinned vertex, which does not yield. */
fn inverseMassOf(i: u32) -> f32 {
  return select(1.0 / massOf(i), 0.0, isPinned(i));
}

/** The vertex at the other end of edge `n` of vertex `i`. */
fn neighbourOf(i: u32, n: u32) -> u32 {
  return links[vertices[i].neighbours + n];
}

/** The corners of triangle `n` of vertex `i`. */
fn fanOf(i: u32, n: u32) -> vec3u {
  return triangles[links[vertices[i].fan + n]].corners;
}

/** The other two corners of triangle `n` of vertex `i`. */
fn othersInFan(i: u32, n: u32) -> vec2u {
  let c = fanOf(i, n);
  return select(select(c.xy, c.zx, c.y == i), c.yz, c.x == i);
}

fn isEdge(a: u32, b: u32) -> bool {
  for (var n = 0u; n < vertices[a].edgeCount; n++) {
    if neighbourOf(a, n) == b {
      return true;
    }
  }
  return false;
}

fn positionOf(i: u32) -> vec3f {
  return positions[i].xyz;
}

fn positionsOf(c: vec4u) -> mat4x3f {
  return mat4x3f(positionOf(c.x), positionOf(c.y), positionOf(c.z), positionOf(c.w));
}

/** How far one collision step may carry a vertex, against the common motion of its island. */
fn maxDisplacementOf(i: u32) -> f32 {
  return MAX_DISPLACEMENT * vertices[i].medianEdge;
}

/** The least and the most that the edge from `a` to `b` can have as its rest length. They differ only in flat cloth and between panels. */
fn restLengthsBetween(a: u32, b: u32) -> vec2f {
  let ratios = mat2x2f(vertices[a].restRatios, vertices[b].restRatios);
  return distance(vertices[a].rest, vertices[b].rest) * vec2f(max(ratios[0].x, ratios[1].x), min(ratios[0].y, ratios[1].y));
}

/** The rest length of the side across from corner `k`, before its fabric's `restScale`. */
fn restLengthOf(triangle: Triangle, k: u32) -> f32 {
  return 2.0 * triangle.area * length(vec2f(triangle.warp[k], triangle.weft[k]));
}
