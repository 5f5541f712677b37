// On Direct3D an `atomicLoad` is an interlocked operation, so threads that read or raise one word of a buffer
// queue for it. With these, one thread does that for its whole workgroup. All of a group have to call the barriers.

var<workgroup> handed: vec2u;

/** Returns the `words` of the first thread. */
fn fromFirstThread(thread: u32, words: vec2u) -> vec2u {
  if thread == 0u {
    handed = words;
  }
  return workgroupUniformLoad(&handed);
}

var<workgroup> maxima: array<atomic<u32>, 16>;

fn raiseInGroup(k: u32, word: u32) {
  atomicMax(&maxima[k], word);
}

/** Gives thread k the maximum of that number, once all have raised it. */
fn maximumFor(thread: u32) -> u32 {
  workgroupBarrier();
  if thread >= 16u {
    return 0u;
  }
  return atomicLoad(&maxima[thread]);
}
