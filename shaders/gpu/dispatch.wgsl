/** Threads in a workgroup. */
const WORKGROUP = 64u;

/** A small number given with each dispatch: an iteration, a round or a level. */
@group(0) @binding(0) var<uniform> argument: u32;

/** For kernels that walk a list whose length only the GPU knows: the step between a thread's items. */
fn threadCount(groups: vec3u) -> u32 {
  return groups.x * WORKGROUP;
}
