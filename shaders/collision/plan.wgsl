// Starts a collision step: finds the islands, their common motion and their pace, and proposes a
// short move for every vertex.

import package::gpu::dispatch::{WORKGROUP, turn};
import package::gpu::numeric::{capped, fromOrdered, toOrdered};
import package::mesh::cloth::{PARTS, neighbourOf, positions, vertices, world};
import package::collision::state::{CERTIFICATES, control, isDue, moves, tallies};
import package::collision::trust::{confine, radiusFor};

/** A move of less than this many strides counts as arrived. */
const ARRIVED = 0.01;
/** How many time steps ahead the budget sees the floor coming. Counters come back about this late. */
const LOOKAHEAD = 8.0;

/** Maxima over the vertices of a part. Minima are stored negated, so that merging is one `max`. */
struct Extent {
  /** xyz: the box around safe state and target. w: the longest edge. */
  high: vec4f,
  /** w: the largest radius that a vertex can get. */
  negatedLow: vec4f,
  /** xyz: the box of the remaining moves. w: the longest of them. */
  forward: vec4f,
  /** w: one over the shortest stride. */
  negatedBackward: vec4f,
}

/** An `Extent` for each part, as ordered integers. */
@group(0) @binding(25) var<storage, read_write> extents: array<array<atomic<u32>, 16>, PARTS>;

fn raise(part: u32, row: u32, values: vec4f) {
  for (var k = 0u; k < 4u; k++) {
    let ordered = toOrdered(values[k]);
    // Most threads lose, and a load spares them the contended write.
    if ordered > atomicLoad(&extents[part][4u * row + k]) {
      atomicMax(&extents[part][4u * row + k], ordered);
    }
  }
}

fn take(part: u32, row: u32) -> vec4f {
  var values: vec4f;
  for (var k = 0u; k < 4u; k++) {
    values[k] = fromOrdered(atomicExchange(&extents[part][4u * row + k], 0u));
  }
  return values;
}

/** Once a collision step finds nothing to do, neither will the rest of this time step. */
fn isFinished() -> bool {
  return control.stepsTaken > 0u && !isDue(0u);
}

@compute @workgroup_size(WORKGROUP)
fn survey(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if i >= world.vertexCount || isFinished() {
    return;
  }
  let here = positions[i];
  let remaining = moves[i].remaining;
  var longest = 0.0;
  for (var n = 0u; n < vertices[i].edgeCount; n++) {
    longest = max(longest, distance(here, positions[neighbourOf(i, n)]));
  }
  let part = vertices[i].part;
  raise(part, 0u, vec4f(max(here, here + remaining), longest));
  raise(part, 1u, vec4f(-min(here, here + remaining), radiusFor(i, vertices[i].stride)));
  raise(part, 2u, vec4f(remaining, length(remaining)));
  raise(part, 3u, vec4f(-remaining, 1.0 / vertices[i].stride));
}

/**
 * A vertex stays within its radius of the box, and no bound exceeds (L₁ + L₂)/√3 where L is the
 * longest that an edge can get. So if the padded boxes are apart, every pair between them is
 * clear, whatever fraction of its move each side takes.
 */
fn padding(e: Extent) -> f32 {
  return e.negatedLow.w + 0.6 * (e.high.w + 2.0 * e.negatedLow.w);
}

fn mayMeet(a: Extent, b: Extent) -> bool {
  let gap = vec3f(-padding(a) - padding(b));
  return all(a.high.xyz + b.negatedLow.xyz >= gap) && all(b.high.xyz + a.negatedLow.xyz >= gap);
}

fn merged(a: Extent, b: Extent) -> Extent {
  return Extent(
    max(a.high, b.high),
    max(a.negatedLow, b.negatedLow),
    max(a.forward, b.forward),
    max(a.negatedBackward, b.negatedBackward),
  );
}

var<private> found: array<Extent, PARTS>;

/** Merges parts until no two islands may meet. An island has the number of its first part. */
fn findIslands() {
  for (var part = 0u; part < world.partCount; part++) {
    found[part] = Extent(take(part, 0u), take(part, 1u), take(part, 2u), take(part, 3u));
    control.islandOf[part] = part;
  }
  var changed = true;
  while changed {
    changed = false;
    for (var b = 1u; b < world.partCount; b++) {
      for (var a = 0u; a < b && control.islandOf[b] == b; a++) {
        if control.islandOf[a] == a && mayMeet(found[a], found[b]) {
          found[a] = merged(found[a], found[b]);
          for (var part = b; part < world.partCount; part++) {
            if control.islandOf[part] == b {
              control.islandOf[part] = a;
            }
          }
          changed = true;
        }
      }
    }
  }
}

/** Returns whether the island moves. */
fn paceIsland(island: u32) -> bool {
  let e = found[island];
  let perMetre = e.negatedBackward.w;
  // Of the moves' box, the point nearest to no move. It is zero on any axis along which a vertex
  // is held, and it takes no vertex past its target.
  let together = clamp(vec3f(), -e.negatedBackward.xyz, e.forward.xyz);
  let corner = max(e.forward.xyz - together, e.negatedBackward.xyz + together);
  let apart = min(length(corner), e.forward.w);
  let steps = max(1.0, ceil(apart * perMetre - ARRIVED));
  let first = control.stepsTaken == 0u;
  let moving = first || e.forward.w * perMetre > ARRIVED;
  let pace = 1.0 / min(steps, f32(turn));
  control.islands[island].pace = pace;
  control.islands[island].drift = pace * together;

  if first {
    // Common motion ends at once on impact, so ask early for the steps that it would take then.
    let landing = -e.negatedLow.y - LOOKAHEAD * e.negatedBackward.y < world.floorHeight;
    let wanted = select(apart, e.forward.w, landing || world.partCount > 1u) * perMetre;
    atomicMax(&control.counters.strides, bitcast<u32>(abs(wanted)));
  }
  return moving;
}

/** `turn` is how many collision steps are left in this time step, this one included. */
@compute @workgroup_size(1)
fn plan() {
  if isFinished() {
    return;
  }
  findIslands();
  var moving = false;
  for (var island = 0u; island < world.partCount; island++) {
    if control.islandOf[island] == island && paceIsland(island) {
      moving = true;
    }
  }
  for (var n = 0u; n < CERTIFICATES; n++) {
    atomicStore(&control.due[n], u32(moving && n == 0u));
  }
  if moving {
    control.stepsTaken++;
    atomicStore(&control.pairCount, 0u);
    atomicStore(&control.guardCount, 0u);
  }
}

@compute @workgroup_size(WORKGROUP)
fn propose(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if i >= world.vertexCount || !isDue(0u) {
    return;
  }
  let island = control.islandOf[vertices[i].part];
  let pace = control.islands[island].pace;
  let drift = control.islands[island].drift;
  let own = capped(pace * moves[i].remaining - drift, vertices[i].stride);
  let anchor = positions[i] + drift;
  moves[i].island = island;
  moves[i].anchor = anchor;
  moves[i].radius = radiusFor(i, length(own));
  moves[i].proposal = anchor + own;
  moves[i].candidate = confine(i, anchor + own);
  moves[i].examined = anchor;
  moves[i].remaining -= drift + own;
  moves[i].share = 1.0;
  for (var k = 0u; k < 3u; k++) {
    atomicStore(&tallies[i].shift[k], 0);
  }
  atomicStore(&tallies[i].failed, 0u);
}
