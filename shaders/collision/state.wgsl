// What the collision kernels share. `docs/method.md` explains the words.

import package::colliders::state::COLLIDERS;

/** Room for the PARTS of the cloth and the COLLIDERS. */
const ISLANDS = 64u;

/** The most certificates in one collision step. */
const CERTIFICATES = 8u;

/** The relative margin on every comparison of lengths. They are computed to about 1e-6. */
const LENGTH_MARGIN = 1.001;

/** A separation under this many gap floors is tight. A split can leave a quarter of one. */
const TIGHT = 4.0;

/** One vertex's way from the safe state to the solver's target. */
struct Move {
  /** What is left of this time step's move. */
  remaining: vec3f,
  /** The sum of what contact has changed in this time step. */
  correction: vec3f,
  /** The safe position plus the common motion of the island. Shortening falls back on it. */
  anchor: vec3f,
  /** The neighbour search covers every move that ends this near the anchor. */
  radius: f32,
  /** Where this collision step would go, were there no contact. */
  proposal: vec3f,
  island: u32,
  /** The end of the move, as the phases have it so far. */
  candidate: vec3f,
  /** Among how many constraints the soft phase splits its mass. */
  share: f32,
  /** The candidate that the last certificate saw. Nothing else is ever committed. */
  examined: vec3f,
  /** 1 if the hard phase moves it. */
  hard: u32,
  /** The soft phase's result, which the hard phase descends towards. */
  wish: vec3f,
  /** 1 if it is pinned, and has been held back in this time step. */
  stopped: u32,
  /** The hard phase's step, before its line search. */
  descent: vec3f,
  /** 1 once the soft phase has moved it, or a constraint on it has come into play. */
  stirred: u32,
  /** (e, t) of the local bound, over the move to `examined`. */
  bounds: vec2f,
  /** 1 if it starts this collision step pressed far into the repulsion of another layer. */
  crowded: u32,
  /** 1 if it is to end on the middle of the edge that it split, so that it can be taken out. */
  merging: u32,
  /** Not about the vertex: the marks that the thread of its number has made. See `shortlist.wgsl`. */
  markedPairs: vec2u,
  markedGuards: vec2u,
}

/** Sums that constraints scatter to a vertex. They are integers, so order does not matter. */
struct Tally {
  shift: array<atomic<i32>, 3>,
  curvature: array<atomic<i32>, 6>,
  load: atomic<u32>,
  /** The bits of 1 − f, where f is the least fraction of its move that any constraint allows. */
  cut: atomic<u32>,
  /** 1 if the soft phase failed here. */
  failed: atomic<u32>,
  /** 1 if a guard or fence here has too little room for the mesh to change. */
  tight: atomic<u32>,
}

const PAIR_IS_EDGE = 1u;
const PAIR_IS_GUARDED = 2u;

/** Two vertices that may come near in this collision step. */
struct Pair {
  a: u32,
  b: u32,
  flags: u32,
  /** R, the distance that repulsion keeps. */
  distance: f32,
  /** The soft phase's impulses so far, in kg·m. A negative `push` is an edge that pulls. */
  friction: vec3f,
  push: f32,
}

/** A plane between two primitives. Side A has the first `split` corners, side B the rest. */
struct Guard {
  corners: vec4u,
  /** From side B to side A. */
  normal: vec3f,
  /** 1 for a vertex and a triangle, 2 for two edges. */
  split: u32,
  /** The soft phase's impulse on each of its vertex pairs. */
  push: vec4f,
  /** The separation in the safe state. */
  start: f32,
  /** The separation that the phases aim for. */
  thickness: f32,
  /** The separation that the certificate demands. HUGE if the corners may not move at all. */
  least: f32,
  /** The gap that the solver should keep, if the layers are thin. Otherwise 0. */
  reach: f32,
}

/** A plane that is fixed to a collider, with a triangle of the cloth in front of it. */
struct Fence {
  corners: vec3u,
  collider: u32,
  /** In the collider's frame, a point's separation is normal·x − offset. */
  normal: vec3f,
  offset: f32,
  /** The normal in the world, once the collider has made all its move. */
  facing: vec3f,
  /** The separation that the certificate demands. HUGE if nothing may move at all. */
  least: f32,
  /** The corners' separations by then, were they at their anchors. */
  atAnchors: vec3f,
  /** The separation that the phases aim for. */
  thickness: f32,
  /** The soft phase's impulse on each corner. */
  push: vec3f,
  /** The separation in the safe state. */
  start: f32,
}

/** Parts of the cloth that may meet in this collision step, and so move as one. */
struct Island {
  /** The motion that all its vertices have in common. */
  drift: vec3f,
  /** The share of the remaining move that this collision step takes. */
  pace: f32,
  /** The bits of 1 − f, where f is the fraction of its move that the last certificate proved. */
  cut: atomic<u32>,
  /** A bit for each collider that it may meet. */
  colliders: u32,
}

/** Totals since the CPU last read them, and the figures of the latest step. */
struct Counters {
  collisionSteps: atomic<u32>,
  hardPhases: atomic<u32>,
  /** 1 if the soft phase has left a guard or a fence failing, or well short of its thickness. */
  strained: atomic<u32>,
  /** The bits of 1 − f for the smallest last-resort fraction f. */
  deepestCut: atomic<u32>,
  /** Collision steps that a full buffer rejected. */
  overflows: atomic<u32>,
  mostPairs: atomic<u32>,
  mostGuards: atomic<u32>,
  mostFences: atomic<u32>,
  mostContacts: atomic<u32>,
  /** The bits of a float: the most strides that a time step had to go, or soon may. */
  strides: atomic<u32>,
  contacts: atomic<u32>,
  guards: atomic<u32>,
  /** The bits of a float. */
  maxStretch: atomic<u32>,
  /** The bits of a float. */
  lag: atomic<u32>,
  /** 1 if something in the way left a pin, or a collider, behind. */
  stoppedPins: atomic<u32>,
  stoppedColliders: atomic<u32>,
  splits: atomic<u32>,
  merges: atomic<u32>,
  /** The triangles that those have added, and taken away. */
  halved: atomic<u32>,
  rejoined: atomic<u32>,
  /** Triangles with an edge that should be split. */
  overLong: atomic<u32>,
}

/** The GPU's own decisions. A kernel with nothing to do reads that here and returns. */
struct Control {
  counters: Counters,
  /** Collision steps that have run in this time step, the current one included. */
  stepsTaken: u32,
  /** How many were asked for, which is more than the buffer holds if it is full. */
  pairCount: atomic<u32>,
  guardCount: atomic<u32>,
  fenceCount: atomic<u32>,
  contactCount: atomic<u32>,
  /** 1 if a full buffer rejected the last collision step. */
  overflowed: u32,
  /** Whether certificate n has to run. The first is whether the collision step runs at all. */
  due: array<atomic<u32>, CERTIFICATES>,
  /** Like a vertex's `cut`, for each collider's own move. */
  colliderCuts: array<atomic<u32>, COLLIDERS>,
  /** The island of each part, then of each collider. */
  islandOf: array<u32, ISLANDS>,
  islands: array<Island, ISLANDS>,
}

@group(0) @binding(20) var<storage, read_write> control: Control;
@group(0) @binding(21) var<storage, read_write> moves: array<Move>;
@group(0) @binding(22) var<storage, read_write> tallies: array<Tally>;
@group(0) @binding(23) var<storage, read_write> pairs: array<Pair>;
@group(0) @binding(24) var<storage, read_write> guards: array<Guard>;
@group(0) @binding(28) var<storage, read_write> fences: array<Fence>;

fn isDue(certificate: u32) -> bool {
  return atomicLoad(&control.due[certificate]) != 0u;
}

/** Whether the last collision step proved that the mesh has room to change at vertex `i`. */
fn hasRoom(i: u32) -> bool {
  return control.overflowed == 0u && atomicLoad(&tallies[i].tight) == 0u;
}

fn pairIs(n: u32, flag: u32) -> bool {
  return (pairs[n].flags & flag) != 0u;
}

fn storedPairs() -> u32 {
  return min(atomicLoad(&control.pairCount), arrayLength(&pairs));
}

fn storedGuards() -> u32 {
  return min(atomicLoad(&control.guardCount), arrayLength(&guards));
}

fn storedFences() -> u32 {
  return min(atomicLoad(&control.fenceCount), arrayLength(&fences));
}

/** Where the corners of a guard are, as the phases have them so far. */
fn candidatesOf(c: vec4u) -> mat4x3f {
  return mat4x3f(moves[c.x].candidate, moves[c.y].candidate, moves[c.z].candidate, moves[c.w].candidate);
}

/** The separation of corner `k` of fence `n` at its candidate, if the collider makes all its move. */
fn fenceSeparation(n: u32, k: u32) -> f32 {
  let i = fences[n].corners[k];
  return fences[n].atAnchors[k] + dot(fences[n].facing, moves[i].candidate - moves[i].anchor);
}

/**
 * Fractions are stored as the bits of 1 − f. Then zeroed memory means "all of it", and `atomicMax`
 * keeps the least. This rounds f by 2⁻²³ at most, which the callers' margins cover.
 */
fn toCut(fraction: f32) -> u32 {
  return bitcast<u32>(abs(1.0 - clamp(fraction, 0.0, 1.0)));
}

fn fromCut(cut: u32) -> f32 {
  return 1.0 - bitcast<f32>(cut);
}
