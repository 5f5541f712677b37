// Adds to the solver's target the moves that should untangle the input. They are only a wish, like
// the rest of the target, and they leave the velocity alone.

import package::gpu::dispatch::WORKGROUP;
import package::contact::state::moves;

struct Nudge {
  by: vec3f,
  /** One more than the vertex's number, or 0 past the end of the list. */
  vertex: u32,
}

@group(0) @binding(60) var<storage, read> nudges: array<Nudge>;

@compute @workgroup_size(WORKGROUP)
fn nudge(@builtin(global_invocation_id) id: vec3u) {
  if id.x < arrayLength(&nudges) && nudges[id.x].vertex > 0u {
    moves[nudges[id.x].vertex - 1u].remaining += nudges[id.x].by;
  }
}
