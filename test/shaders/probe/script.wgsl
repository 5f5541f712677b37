import package::gpu::dispatch::WORKGROUP;
import package::state::cloth::{motions, world};

/** xyz: a displacement. w: 1 where it replaces the solver's. */
@group(0) @binding(40) var<storage, read> script: array<vec4f>;

@compute @workgroup_size(WORKGROUP)
fn follow(@builtin(global_invocation_id) id: vec3u) {
  if id.x < world.vertexCount && script[id.x].w == 1.0 {
    motions[id.x].displacement = script[id.x].xyz;
  }
}
