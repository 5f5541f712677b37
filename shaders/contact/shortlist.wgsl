// Few entries of a list are in play at once. So on one pass each thread marks those of its own share
// that matter, and on the next it visits only them. That needs no second list and no atomics. A bit
// stands for every 64th entry of the share, so a pass may visit more than was marked, and never less.

import package::state::cloth::world;

const EVERY_ENTRY = vec2u(0xffffffffu);

/** Entry `k` of a thread's share. There is one thread for each vertex slot. */
fn entryOf(thread: u32, k: u32) -> u32 {
  return thread + k * world.vertexCount;
}

fn markFor(k: u32) -> vec2u {
  return select(vec2u(), vec2u(1u << (k % 32u)), vec2u(0, 1) == vec2u(k / 32u % 2u));
}

/** The first entry from `k` on that is marked, or else the one 32 further. */
fn nextMarked(marks: vec2u, k: u32) -> u32 {
  let words = select(marks, marks.yx, k / 32u % 2u == 1u);
  let ahead = (words.x >> (k % 32u)) | ((words.y << 1u) << (31u - k % 32u));
  return k + countTrailingZeros(ahead);
}
