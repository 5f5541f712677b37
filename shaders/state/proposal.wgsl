// What `contact` and `remesh` hand to `safety`. Any bits may be here: they decide how far the cloth
// gets, and never whether it intersects.

import package::geometry::pose::Pose;
import package::state::colliders::COLLIDERS;

/** Room for the PARTS of the cloth and the COLLIDERS. */
const ISLANDS = 64u;
/** The most times that a collision step has its candidates examined, and one more. */
const EXAMINATIONS = 8u;

/** Where a vertex is to end this collision step. */
struct Candidate {
  point: vec3f,
  /** How far from its anchor any later candidate of this collision step may be. */
  radius: f32,
  anchor: vec3f,
}

/** A connected part of the cloth, or a collider. */
struct Member {
  /** In the member whose number an island has: the motion that all on it have in common. Safety does not read it. */
  drift: vec3f,
  island: u32,
}

/** A collider is to end the share `kept` of the way from `anchor` to `goal`. Only that share may change after the search. */
struct ColliderMove {
  anchor: Pose,
  goal: Pose,
  kept: f32,
}

struct Plan {
  /** The parts, and then the colliders. */
  members: array<Member, ISLANDS>,
  colliders: array<ColliderMove, COLLIDERS>,
  /** The search follows each vertex this many times as far as its anchor, to tell contact what comes next. */
  lookahead: f32,
}

/** The GPU's own decisions, which a kernel with nothing to do reads before it returns. */
struct Schedule {
  /** Whether examination n has to run. The first is whether the collision step runs at all. */
  due: array<atomic<u32>, EXAMINATIONS>,
  /** Like a vertex's `cut`, for each collider's own move, as each examination has found it. */
  colliderCuts: array<array<atomic<u32>, EXAMINATIONS>, COLLIDERS>,
  /** 1 if the soft phase has left a guard well short of its thickness. */
  strained: atomic<u32>,
}

/** The same words, for kernels that only read them. */
struct Scheduled {
  due: array<vec4u, 2>,
  colliderCuts: array<array<vec4u, 2>, COLLIDERS>,
  strained: u32,
}

/** The plane of the guard of the same number. Safety reads only the normal. */
struct GuardPlane {
  /** From the second primitive to the first. */
  normal: vec3f,
  /** The separation in the safe state. */
  start: f32,
  /** The soft phase's impulse on each of its vertex pairs. */
  push: vec4f,
  /** The separation that the phases aim for. */
  thickness: f32,
  /** The separation that the certificate will demand. HUGE if the corners may not move at all. */
  least: f32,
  /** The gap that the solver should keep, if the layers are thin. Otherwise 0. */
  reach: f32,
}

/** What a triangle does in a batch of splits. */
struct Split {
  /** The side that it would split, or NONE. */
  side: u32,
  /** If the split is agreed, and this is its first triangle: the second, or itself on a border. */
  partner: u32,
  /** The spare slot for its new vertex, or NONE. */
  slot: u32,
}

/** Where a vertex of the skin is to end this time step. Safety reads only the candidate. */
struct SkinMove {
  /** Where the animation has it. */
  posed: vec3f,
  /** The deepest dent that the latest round asks for. */
  dent: atomic<u32>,
  candidate: vec3f,
}

@group(0) @binding(80) var<storage, read_write> candidates: array<Candidate>;
@group(0) @binding(81) var<storage, read_write> guardPlanes: array<GuardPlane>;
@group(0) @binding(82) var<storage, read_write> splits: array<Split>;
/** For each spare vertex slot, 1 if its vertex is to be taken out. */
@group(0) @binding(83) var<storage, read_write> merges: array<u32>;
@group(0) @binding(88) var<storage, read_write> skinMoves: array<SkinMove>;
// A kernel may bind few storage buffers, so these two are read as uniforms. No kernel may use both names of one.
@group(0) @binding(84) var<uniform> plan: Plan;
@group(0) @binding(85) var<storage, read_write> newPlan: Plan;
@group(0) @binding(86) var<uniform> scheduled: Scheduled;
@group(0) @binding(87) var<storage, read_write> schedule: Schedule;

fn isDue(examination: u32) -> bool {
  return scheduled.due[examination / 4u][examination % 4u] != 0u;
}
