// Each kernel replaces every sample with the value of one function there.

import package::geometry::separation::separatingPlane;
import package::gpu::dispatch::WORKGROUP;
import package::safety::bounds::enclosingRadiusSquared;
import package::safety::margins::isFinite;
import package::dynamics::contact::springAt;
import package::contact::barrier::barrierSlopes;
import package::contact::shortlist::{markFor, nextMarked};

@group(0) @binding(40) var<storage, read_write> samples: array<mat4x4f>;

@compute @workgroup_size(WORKGROUP)
fn barrier(@builtin(global_invocation_id) id: vec3u) {
  samples[id.x][0] = barrierSlopes(samples[id.x][0].x, samples[id.x][0].y).xyxy;
}

@compute @workgroup_size(WORKGROUP)
fn spring(@builtin(global_invocation_id) id: vec3u) {
  samples[id.x][0] = springAt(samples[id.x][0].x, samples[id.x][0].y).xyxy;
}

@compute @workgroup_size(WORKGROUP)
fn radius(@builtin(global_invocation_id) id: vec3u) {
  samples[id.x][0] = vec4f(enclosingRadiusSquared(samples[id.x][0].xyz));
}

@compute @workgroup_size(WORKGROUP)
fn finite(@builtin(global_invocation_id) id: vec3u) {
  samples[id.x][0] = vec4f(f32(isFinite(samples[id.x][0].xyz)));
}

@compute @workgroup_size(WORKGROUP)
fn plane(@builtin(global_invocation_id) id: vec3u) {
  let p = samples[id.x];
  let found = separatingPlane(mat4x3f(p[0].xyz, p[1].xyz, p[2].xyz, p[3].xyz), u32(p[0].w));
  samples[id.x][0] = vec4f(found.normal, found.separation);
}

/** Marks two entries, and finds the next mark from a third. */
@compute @workgroup_size(WORKGROUP)
fn shortlist(@builtin(global_invocation_id) id: vec3u) {
  let k = vec4u(samples[id.x][0]);
  samples[id.x][0] = vec4f(f32(nextMarked(markFor(k.x) | markFor(k.y), k.z)));
}
