// The cloth as every stage sees it. Units are SI throughout.

/** Connected parts of the cloth are numbered modulo this. */
const PARTS = 32u;
/** The most pieces in a scene. */
const PIECES = 256u;

/** `auto` never takes more collision steps than this: 16 m/s of contact at 10 mm edges. */
const MOST_AUTO_STEPS = 32.0;

/** m/s, at which cloth is taken out of the floor or a collider. */
const LIFTING_SPEED = 0.5;

/** The loaded mesh's vertices come first. The slots after them are spare, for splits to fill. */
struct Vertex {
  rest: vec3f,
  /** A third of the rest area of its triangles. */
  area: f32,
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
  /** How far one collision step may carry it, against the common motion of its island. */
  stride: f32,
  /** Its neighbours in `links`: those across an edge, then those across a hinge. */
  neighbours: u32,
  edgeCount: u32,
  neighbourCount: u32,
  /** Its triangles in `links`. A slot with none is empty. */
  fan: u32,
  fanCount: u32,
  /** Its hinges in `links`. */
  hinges: u32,
  hingeCount: u32,
  /** The ends of the edge that was split to make it. */
  parents: vec2u,
  /** 0 as loaded. Otherwise more than that of every vertex it was joined to when it was made. */
  generation: u32,
  /** The most splits between it and a loaded vertex, through its parents. */
  depth: u32,
}

/** Each spare vertex slot owns two triangle slots. An empty one has three equal corners. */
struct Triangle {
  corners: vec3u,
  area: f32,
  /** The deformed warp direction is Σ warp[k] x[k], of length 1 at rest. */
  warp: vec3f,
  weft: vec3f,
}

/** Two triangles that share an edge. */
struct Hinge {
  /** The two ends of the edge, then the two wings. */
  corners: vec4u,
  /** The cosine and sine of its angle at rest. */
  restAngle: vec2f,
  /** Its moment is D (weight · its own angle + Σ couplings · the angles of its partners). */
  weight: f32,
  /** With this weight and no couplings, it would be at least as stiff in every mode. */
  bound: f32,
  /** The other hinges of its two triangles. */
  partners: vec4u,
  couplings: vec4f,
}

/** What one piece is made of. */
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
}

@group(0) @binding(1) var<uniform> world: World;
@group(0) @binding(2) var<storage, read> vertices: array<Vertex>;
@group(0) @binding(3) var<storage, read> links: array<u32>;
@group(0) @binding(4) var<storage, read> triangles: array<Triangle>;
@group(0) @binding(5) var<storage, read> hinges: array<Hinge>;
@group(0) @binding(6) var<storage, read_write> motions: array<Motion>;
/** The safe state. Only `collision/commit.wgsl` moves it. A split adds to it. */
@group(0) @binding(7) var<storage, read_write> positions: array<vec3f>;
@group(0) @binding(15) var<uniform> fabrics: array<Fabric, PIECES>;

fn isVertex(i: u32) -> bool {
  return i < world.vertexCount && vertices[i].fanCount > 0u;
}

fn isTriangle(t: u32) -> bool {
  return t < world.triangleCount && triangles[t].corners.x != triangles[t].corners.y;
}

fn fabricOf(i: u32) -> Fabric {
  return fabrics[vertices[i].piece];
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
  return fabricOf(i).density * vertices[i].area;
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
