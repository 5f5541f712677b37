import package::gpu::dispatch::WORKGROUP;

const LANES = 8u;

var<workgroup> terms: array<vec4f, WORKGROUP>;
var<workgroup> laneSums: array<vec4f, LANES>;

/** Gives every thread the sum of `term` over the workgroup, always added in the same order. */
fn workgroupSum(thread: u32, term: vec4f) -> vec4f {
  terms[thread] = term;
  workgroupBarrier();
  if thread < LANES {
    var lane = vec4f();
    for (var i = thread; i < WORKGROUP; i += LANES) {
      lane += terms[i];
    }
    laneSums[thread] = lane;
  }
  workgroupBarrier();
  var sum = vec4f();
  for (var i = 0u; i < LANES; i++) {
    sum += laneSums[i];
  }
  return sum;
}
