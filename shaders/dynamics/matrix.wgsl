// The Newton matrix H. The cloth's own forces do not resist a translation, so it is applied to
// differences, which keeps that true in f32 however stiff the cloth is:
//
//   (H p)ᵢ = Eᵢ pᵢ + Σₖ Hᵢₖ (pₖ − pᵢ) + the other corners of its contacts.
//
// E is what ties a vertex to the world: inertia, air, the floor, collider contacts and contacts. Every Hᵢₖ
// joins the two ends or the two wings of a hinge, and is stored once for both of its rows.

import package::geometry::numeric::{Symmetric, toMatrix, toSymmetric};
import package::state::cloth::Across;

/** A hinge's two blocks. */
struct Blocks {
  /** The block between its wings is left rightᵀ. */
  left: vec3f,
  /** Bending pushes each wing by −moment times its slope in `bends`. */
  moment: f32,
  right: vec3f,
  /** The block in its first end's row and its second end's column: the last entry, and the rest by columns. */
  last: f32,
  rest: mat2x4f,
}

/** What a vertex needs for its row, apart from the blocks. */
struct Row {
  /** E, as a `Symmetric`. */
  main: vec3f,
  /** Where its ends start in `stencils`, where its wings start, and where those that are not limp stop. */
  ends: u32,
  off: vec3f,
  wings: u32,
  /** The inverse of the row's whole diagonal block, as a `Symmetric`. */
  inverseMain: vec3f,
  stop: u32,
  inverseOff: vec3f,
  /** The first of its contacts that have a stiffness. */
  firstContact: u32,
}

@group(0) @binding(10) var<storage, read_write> rows: array<Row>;
@group(0) @binding(11) var<storage, read_write> blocks: array<Blocks>;

fn makeBlocks(left: vec3f, right: vec3f, moment: f32, m: mat3x3f) -> Blocks {
  return Blocks(left, moment, right, m[2].z, mat2x4f(vec4f(m[0], m[2].x), vec4f(m[1], m[2].y)));
}

fn endBlockOf(h: u32) -> mat3x3f {
  let rest = blocks[h].rest;
  return mat3x3f(rest[0].xyz, rest[1].xyz, vec3f(rest[0].w, rest[1].w, blocks[h].last));
}

fn startsSecond(across: Across) -> bool {
  return across.hinge % 2u == 1u;
}

/** Hᵢₖ from one end of a hinge to the other. */
fn endBlock(across: Across) -> mat3x3f {
  let m = endBlockOf(across.hinge / 2u);
  let t = transpose(m);
  let second = startsSecond(across);
  return mat3x3f(select(m[0], t[0], second), select(m[1], t[1], second), select(m[2], t[2], second));
}

/** Hᵢₖ from one wing to the other is the first of these times the transpose of the second. */
fn wingFactors(across: Across) -> mat2x3f {
  let left = blocks[across.hinge / 2u].left;
  let right = blocks[across.hinge / 2u].right;
  return mat2x3f(select(left, right, startsSecond(across)), select(right, left, startsSecond(across)));
}

fn tieOf(row: Row) -> mat3x3f {
  return toMatrix(Symmetric(row.main, row.off));
}

fn inverseOf(row: Row) -> mat3x3f {
  return toMatrix(Symmetric(row.inverseMain, row.inverseOff));
}

fn addTie(i: u32, stiffness: mat3x3f) {
  let added = toSymmetric(stiffness);
  rows[i].main += added.main;
  rows[i].off += added.off;
}
