// One backward Euler step minimises, over the displacement d,
//
//   Σ m |d − h v|² / 2h²  −  Σ m g·d  +  membrane  +  bending  +  air  +  floor  +  contacts
//   +  supports.
//
// Each Newton iteration assembles H Δ = r (`assemble`), solves it by conjugate gradients
// (`precondition`, `iterate`) and adds Δ to d (`update`).

import package::gpu::dispatch::{WORKGROUP, turn};
import package::gpu::numeric::Symmetric;
import package::mesh::cloth::{links, motions, vertices};

const NEWTON_ITERATIONS = 2u;

/** The most workgroups of `iterate`. Each adds up the partial sums of all, so they must stay few. */
const SOLVER_GROUPS = 512u;

/**
 * Islands are solved as this many separate systems, by their number modulo this. In one system,
 * step lengths that suit a jammed clump would stir up rounding noise in calm cloth elsewhere.
 */
const SYSTEMS = 4u;

/** A force, and minus its derivative with respect to the vertex's own displacement. */
struct Load {
  force: vec3f,
  stiffness: mat3x3f,
}

/** A vertex's row of the Newton system. */
struct Row {
  diagonal: Symmetric,
  /** The inverse of `diagonal`. Zero for a pinned vertex, which keeps it out of the solve. */
  preconditioner: Symmetric,
  residual: vec3f,
  /** The floor's push in newtons, from the last solve. */
  floorForce: f32,
  /** H times the search direction. */
  product: vec3f,
  /** The most that one of its contacts has carried lately, in newtons. */
  load: f32,
  /** Δ so far. */
  solution: vec3f,
  /** The part of `floorForce` that has lasted, which the floor gives without being pressed in. */
  floorPreload: f32,
  /** Where the time step's first solve starts. */
  guess: vec3f,
  /** The last time step's acceleration along gravity, over gravity. */
  falling: f32,
  /** The floor's friction in newtons, at the end of the last time step. */
  grip: vec3f,
  /** Where the list of the same for its contacts starts. */
  firstGrip: u32,
}

/** What conjugate gradients need from a vertex's neighbours. P is the preconditioner. */
struct Krylov {
  /** P r */
  residual: vec3f,
  /** p */
  search: vec3f,
  /** P H p */
  product: vec3f,
}

/** A workgroup's run of `order`, which the preconditioner also moves as one. */
struct Patch {
  /** The inverse of its stiffness against that. */
  compliance: Symmetric,
  /** Its vertices, with those that do not move with it marked as LOOSE. */
  members: array<u32, WORKGROUP>,
}

const LOOSE = 0x80000000u;

struct Coarse {
  /** Each workgroup's (r·Pr, p·Hp, Pr·Hp, Hp·PHp) for each system, in two halves like `krylov`. */
  sums: array<array<array<vec4f, SYSTEMS>, SOLVER_GROUPS>, 2>,
  list: array<Patch>,
}

@group(0) @binding(10) var<storage, read_write> rows: array<Row>;
/** The off-diagonal blocks of H by columns, parallel to the neighbours in `links`. */
@group(0) @binding(11) var<storage, read_write> blocks: array<array<f32, 9>>;
/** Two halves. An iteration reads one and writes the other. */
@group(0) @binding(12) var<storage, read_write> krylov: array<Krylov>;
@group(0) @binding(13) var<storage, read_write> coarse: Coarse;

fn loadBlock(slot: u32) -> mat3x3f {
  let b = blocks[slot];
  return mat3x3f(b[0], b[1], b[2], b[3], b[4], b[5], b[6], b[7], b[8]);
}

fn storeBlock(slot: u32, m: mat3x3f) {
  blocks[slot] = array(m[0].x, m[0].y, m[0].z, m[1].x, m[1].y, m[1].z, m[2].x, m[2].y, m[2].z);
}

/** Adds `term` to the row of vertex `i`, in the column of its neighbour `k`. */
fn addOffDiagonal(i: u32, k: u32, term: mat3x3f) {
  var slot = vertices[i].neighbours;
  let last = slot + vertices[i].neighbourCount - 1u;
  while slot < last && links[slot] != k {
    slot++;
  }
  storeBlock(slot, loadBlock(slot) + term);
}

/** Where the solve of Newton iteration `turn` starts. */
fn firstGuess(i: u32) -> vec3f {
  return select(vec3f(), rows[i].guess, turn == 0u);
}

/** From vertex `i` to vertex `k` at the current iterate. Differences come first, to keep digits. */
fn span(i: u32, k: u32) -> vec3f {
  return (motions[k].position - motions[i].position) +
    (motions[k].displacement - motions[i].displacement);
}
