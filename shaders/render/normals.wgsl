import package::gpu::dispatch::WORKGROUP;
import package::gpu::numeric::direction;
import package::mesh::cloth::{fanOf, positions, vertices, world};

@group(0) @binding(30) var<storage, read_write> normals: array<vec3f>;

/** Each vertex's normal: the mean of its triangles', weighted by area. */
@compute @workgroup_size(WORKGROUP)
fn smoothNormals(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if i >= world.vertexCount {
    return;
  }
  var sum = vec3f();
  for (var n = 0u; n < vertices[i].fanCount; n++) {
    let c = fanOf(i, n);
    sum += cross(positions[c.y] - positions[c.x], positions[c.z] - positions[c.x]);
  }
  normals[i] = direction(sum);
}
