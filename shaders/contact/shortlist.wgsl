// Few entries of a list are in play at once. So on one pass each thread marks those of its own share
// that matter, and on the next it visits only them. That needs no second list and no atomics.

import package::state::cloth::world;

const EVERY_ENTRY = vec2u(0xffffffffu);

/** Entry `k` of a thread's share. There is one thread for each vertex slot. */
fn entryOf(thread: u32, k: u32) -> u32 {
  return thread + k * world.vertexCount;
}

fn markFor(k: u32) -> vec2u {
  return select(vec2u(), vec2u(1u << (k % 32u)), vec2u(0, 1) == vec2u(k / 32u));
}

/** A list of `count` entries that has too many to mark is visited whole, so that their order makes no difference. */
fn shortlistOf(marks: vec2u, count: u32) -> vec2u {
  return select(marks, EVERY_ENTRY, count > entryOf(0u, 64u));
}

/** The first entry from `k` on that is marked, or beyond the marks. */
fn nextMarked(marks: vec2u, k: u32) -> u32 {
  let passed = vec2u(min(k, 32u), clamp(k, 32u, 64u) - 32u);
  let zeros = countTrailingZeros(select((marks >> passed) << passed, vec2u(), passed == vec2u(32u)));
  return max(k, select(zeros.x, 32u + zeros.y, zeros.x == 32u));
}
