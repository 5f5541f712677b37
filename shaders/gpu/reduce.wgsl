// Sums over a workgroup. They are always added in the same order, and every thread gets them.

import package::gpu::dispatch::WORKGROUP;

/** A row for each number. The odd length spreads a column over the memory's banks. */
const ROW = 65u;

var<workgroup> terms: array<array<f32, ROW>, 8>;
var<workgroup> totals: array<f32, 8>;

/** Thread k adds up the first `count` terms of row k. */
fn addRows(thread: u32, rowCount: u32, count: u32) {
  workgroupBarrier();
  if thread < rowCount {
    var total = 0.0;
    for (var n = 0u; n < count; n += 4u) {
      total += (terms[thread][n] + terms[thread][n + 1u]) + (terms[thread][n + 2u] + terms[thread][n + 3u]);
    }
    totals[thread] = total;
  }
  workgroupBarrier();
}

fn totalsFrom(k: u32) -> vec4f {
  return vec4f(totals[k], totals[k + 1u], totals[k + 2u], totals[k + 3u]);
}

fn storeTerms(thread: u32, row: u32, values: vec4f) {
  terms[row][thread] = values.x;
  terms[row + 1u][thread] = values.y;
  terms[row + 2u][thread] = values.z;
  terms[row + 3u][thread] = values.w;
}

/** The sums of each thread's eight numbers. */
fn workgroupSum(thread: u32, term: mat2x4f) -> mat2x4f {
  storeTerms(thread, 0u, term[0]);
  storeTerms(thread, 4u, term[1]);
  addRows(thread, 8u, WORKGROUP);
  return mat2x4f(totalsFrom(0u), totalsFrom(4u));
}

/** Four sums, where each thread has one term of sum `thread % 4`. */
fn interleavedSum(thread: u32, term: f32) -> vec4f {
  terms[thread % 4u][thread / 4u] = term;
  addRows(thread, 4u, WORKGROUP / 4u);
  return totalsFrom(0u);
}
