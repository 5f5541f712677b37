// What the kernels of contact share, and their read-only view of what `safety` has listed.

import package::state::cloth::fabrics;
import package::state::proposal::{ISLANDS, candidates};
import package::safety::storage::{ColliderGuard, FLAG, listed};

/** One vertex's way from the safe state to the solver's target. */
struct Move {
  /** What is left of this time step's move. */
  remaining: vec3f,
  /** This and `fabric` and `start` are copies, since the phases cannot bind any more buffers. */
  inverseMass: f32,
  /** The sum of what contact has changed in this time step. */
  correction: vec3f,
  fabric: u32,
  /** The safe position. */
  start: vec3f,
  /** How far contact has lately deflected it in a time step. */
  deflection: f32,
  /** Where this collision step would go, were there no contact. */
  proposal: vec3f,
  /** Among how many constraints the soft phase splits its mass. */
  share: f32,
  /** The soft phase's result, which the hard phase descends towards. */
  wish: vec3f,
  /** 1 if it is pinned, and has been held back in this time step. */
  stopped: u32,
  /** The hard phase's step, before its line search. */
  descent: vec3f,
  /** 1 once the soft phase has moved it, or a constraint on it has been violated. */
  stirred: u32,
  /** Not about the vertex: the marks that the thread of its number has made. See `shortlist.wgsl`. */
  markedPairs: vec2u,
  markedGuards: vec2u,
  /** 1 if the hard phase moves it. */
  hard: u32,
  /** The normal of one of its triangles for `unpackAxis`, now and as it was loaded. */
  normal: u32,
  restNormal: u32,

  // Constraints scatter to the rest. Sums are integers, so their order does not matter.
  shift: array<atomic<i32>, 3>,
  curvature: array<atomic<i32>, 6>,
  load: atomic<u32>,
  /** The least fraction of its move that any constraint allows, from `toCut`. */
  cut: atomic<u32>,
  /** 1 if the soft phase failed here. */
  failed: atomic<u32>,
  /** 0, or the greater of the two below that it is at the start of this collision step. */
  nearness: atomic<u32>,
}

/** It is listed with a vertex that is not its neighbour, or even pressed far into another layer. */
const IS_PAIRED = 1u;
const IS_CROWDED = 2u;

/** What acts between the pair of the same number. */
struct Repulsion {
  /** R, the distance that it keeps. */
  distance: f32,
  /** The soft phase's impulses so far, in kg·m. A negative `push` is an edge that pulls. */
  push: f32,
  /** An edge has none, and has its stretch limit in the first place. */
  friction: array<f32, 3>,
}

/** The collider guard of the same number, as the phases see it. */
struct ColliderPlane {
  /** The normal in the world, once the collider has made all its move. */
  facing: vec3f,
  /** The separation that the certificate will demand. HUGE if nothing may move at all. */
  least: f32,
  /** The corners' separations by then, were they to stay where they start. */
  atStarts: vec3f,
  /** The separation that the phases aim for. */
  thickness: f32,
  /** The soft phase's impulse on each corner. */
  push: vec3f,
  /** The separation in the safe state. */
  start: f32,
}

/** Totals since the CPU last read them, and the figures of the latest step. */
struct Counters {
  collisionSteps: atomic<u32>,
  hardPhases: atomic<u32>,
  /** 1 if the soft phase has left a guard failing, or well short of its thickness. */
  strained: atomic<u32>,
  /** The bits of 1 − f for the smallest last-resort fraction f. */
  deepestCut: atomic<u32>,
  /** 1 if a move was rejected, as it is when a list is full. */
  rejected: atomic<u32>,
  mostPairs: atomic<u32>,
  mostGuards: atomic<u32>,
  mostColliderGuards: atomic<u32>,
  mostContacts: atomic<u32>,
  /** The bits of a float: the most max displacements that a time step had to go, or soon may. */
  travel: atomic<u32>,
  /** The bits of a float: the most max displacements by which contact has deflected a vertex in a time step. */
  deflection: atomic<u32>,
  /** The bits of a float: the most max displacements by which two vertices are about to run into one another. */
  impact: atomic<u32>,
  contacts: atomic<u32>,
  guards: atomic<u32>,
  /** The bits of a float. */
  maxStretch: atomic<u32>,
  /** The bits of a float. */
  lag: atomic<u32>,
  /** 1 if something in the way left a pin, or a collider, behind. */
  stoppedPins: atomic<u32>,
  stoppedColliders: atomic<u32>,
  pinched: atomic<u32>,
  splits: atomic<u32>,
  merges: atomic<u32>,
  /** The triangles that those have added, and taken away. */
  halved: atomic<u32>,
  rejoined: atomic<u32>,
  /** Triangles with an edge that should be split. */
  overLong: atomic<u32>,
}

struct Control {
  counters: Counters,
  /** Collision steps that have run in this time step, the current one included. */
  stepsTaken: u32,
  /** The contacts that have asked for a place in their list, and those that have one. */
  askedContacts: atomic<u32>,
  contactCount: atomic<u32>,
  /** From the CPU: 0 if the collision steps are short ones, or one of the two below. */
  areLong: u32,
  /** For each island, the share of the remaining move that this collision step takes. */
  paces: array<f32, ISLANDS>,
}

/** The long steps of a time step, and the move of a jump, which says nothing of what comes next. */
const LONG_STEPS = 1u;
const JUMP_STEP = 2u;

@group(0) @binding(20) var<storage, read_write> control: Control;
@group(0) @binding(21) var<storage, read_write> moves: array<Move>;
@group(0) @binding(22) var<storage, read_write> repulsions: array<Repulsion>;
@group(0) @binding(23) var<storage, read_write> colliderPlanes: array<ColliderPlane>;
@group(0) @binding(91) var<storage, read> listedPairs: array<vec2u>;
@group(0) @binding(92) var<storage, read> listedGuards: array<vec4u>;
@group(0) @binding(93) var<storage, read> listedColliderGuards: array<ColliderGuard>;
@group(0) @binding(94) var<storage, read> listedTight: array<u32>;

/** Which entries a full list has lost depends on the order of atomics, so the lists of a rejected move count as empty. */
fn stored(count: u32) -> u32 {
  return select(0u, count, listed.isRejected == 0u);
}

fn storedPairs() -> u32 {
  return stored(listed.pairCount);
}

fn storedGuards() -> u32 {
  return stored(listed.guardCount);
}

fn storedColliderGuards() -> u32 {
  return stored(listed.colliderGuardCount);
}

/** Whether examination `n` is the latest that has run in this collision step. */
fn hasExamined(n: u32) -> bool {
  return listed.isOpen != 0u && listed.examination == n;
}

fn endsOfPair(n: u32) -> vec2u {
  return listedPairs[n] & vec2u(~FLAG);
}

fn isEdgePair(n: u32) -> bool {
  return listedPairs[n].y >= FLAG;
}

/** In a short collision step, it is the safe position plus the island's drift, which shortening can fall back on. */
fn anchorOf(i: u32) -> vec3f {
  return candidates[i].anchor;
}

fn startsOf(c: vec4u) -> mat4x3f {
  return mat4x3f(moves[c.x].start, moves[c.y].start, moves[c.z].start, moves[c.w].start);
}

/** Where the corners of a guard are, as the phases have them so far. */
fn candidatesOf(c: vec4u) -> mat4x3f {
  return mat4x3f(candidates[c.x].point, candidates[c.y].point, candidates[c.z].point, candidates[c.w].point);
}

/** The separation of corner `k` of collider guard `n` at its candidate, if the collider makes all its move. */
fn colliderSeparation(n: u32, k: u32) -> f32 {
  let i = listedColliderGuards[n].corners[k];
  return colliderPlanes[n].atStarts[k] + dot(colliderPlanes[n].facing, candidates[i].point - moves[i].start);
}

fn frictionOf(ends: vec2u) -> f32 {
  return sqrt(fabrics[moves[ends.x].fabric].friction * fabrics[moves[ends.y].fabric].friction);
}
