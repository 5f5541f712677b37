// An island is the parts of the cloth and the moving colliders that may meet in a collision step.

import package::geometry::numeric::fromOrdered;
import package::geometry::pose::{chordBetween, rotatedExtent, toWorld};
import package::state::cloth::{PARTS, world};
import package::state::colliders::{colliders, poses};
import package::state::proposal::{ISLANDS, Member, newPlan};
import package::safety::margins::roundoff;
import package::contact::drive::{drives, roundoffOfDrive, travelBetween};
import package::contact::state::control;

/** Maxima over the vertices of a part. Minima are stored negated, so that merging is one `max`. */
struct Extent {
  /** xyz: the box around the safe state and the anchors. w: the longest edge. */
  high: vec4f,
  /** w: the largest radius that a vertex can get. */
  negatedLow: vec4f,
  /** xyz: the box of the remaining moves. w: the longest of them. */
  forward: vec4f,
  /** w: one over the least max displacement. */
  negatedBackward: vec4f,
}

/** An `Extent` for each part, as ordered integers. */
@group(0) @binding(25) var<storage, read_write> extents: array<array<atomic<u32>, 16>, PARTS>;

/** The extent of each part, then of each collider. An island's first member holds that of all. A private array this long compiles slowly. */
@group(0) @binding(32) var<storage, read_write> found: array<Extent, ISLANDS>;

fn take(part: u32, row: u32) -> vec4f {
  var values: vec4f;
  for (var k = 0u; k < 4u; k++) {
    values[k] = fromOrdered(atomicExchange(&extents[part][4u * row + k], 0u));
  }
  return values;
}

/** Of the moves' box, the point nearest to no move. It is zero on any axis along which a vertex is held, and takes none past its target. */
fn commonMotion(e: Extent) -> vec3f {
  return clamp(vec3f(), -e.negatedBackward.xyz, e.forward.xyz);
}

fn partExtent(part: u32) -> Extent {
  var e = Extent(take(part, 0u), take(part, 1u), take(part, 2u), take(part, 3u));
  let drift = vec4f(select(commonMotion(e), vec3f(), control.areLong != 0u), 0);
  e.high += max(drift, vec4f());
  e.negatedLow -= min(drift, vec4f());
  return e;
}

fn isMoving(c: u32) -> bool {
  return travelBetween(c, poses[c], drives[c].intended) > roundoffOfDrive(c);
}

fn colliderExtent(c: u32) -> Extent {
  let intended = drives[c].intended;
  let shift = intended.position - poses[c].position;
  let swing = colliders[c].size * chordBetween(poses[c].rotation, intended.rotation);
  let centre = toWorld(poses[c], 0.5 * (colliders[c].low + colliders[c].high));
  let half = rotatedExtent(poses[c].rotation, 0.5 * (colliders[c].high - colliders[c].low)) + swing + 20.0 * roundoffOfDrive(c);
  return Extent(
    vec4f(half + centre + max(shift, vec3f()), 0),
    vec4f(half - centre + max(-shift, vec3f()), 0),
    vec4f(swing + shift, swing + length(shift)),
    vec4f(swing - shift, 0),
  );
}

/** More than `safety` pads a box by, since it rejects a move whose islands are not apart. */
fn padding(e: Extent) -> f32 {
  let rounding = 16.0 * roundoff(max(abs(e.high.xyz), abs(e.negatedLow.xyz)));
  return e.negatedLow.w + 0.6 * (e.high.w + 2.0 * e.negatedLow.w) + rounding;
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

/** Merges until no two islands may meet. An island has the number of its first member. */
fn mergeIslands() {
  let members = world.partCount + world.colliderCount;
  var changed = true;
  while changed {
    changed = false;
    for (var b = 1u; b < members; b++) {
      // A still collider suits any pace, so it ties no islands together.
      if b >= world.partCount && !isMoving(b - world.partCount) {
        continue;
      }
      for (var a = 0u; a < min(b, world.partCount) && newPlan.members[b].island == b; a++) {
        if newPlan.members[a].island == a && mayMeet(found[a], found[b]) {
          found[a] = merged(found[a], found[b]);
          for (var member = b; member < members; member++) {
            if newPlan.members[member].island == b {
              newPlan.members[member].island = a;
            }
          }
          changed = true;
        }
      }
    }
  }
}

/** A still collider that an island may meet leaves it no common motion. */
fn meetStillColliders(island: u32) {
  for (var c = 0u; c < world.colliderCount; c++) {
    if !isMoving(c) && mayMeet(found[island], found[world.partCount + c]) {
      found[island].forward = max(found[island].forward, vec4f());
      found[island].negatedBackward = max(found[island].negatedBackward, vec4f());
    }
  }
}

fn findIslands() {
  for (var member = 0u; member < world.partCount + world.colliderCount; member++) {
    newPlan.members[member] = Member(vec3f(), member);
    if member < world.partCount {
      found[member] = partExtent(member);
    } else {
      found[member] = colliderExtent(member - world.partCount);
    }
  }
  mergeIslands();
  for (var island = 0u; island < world.partCount; island++) {
    meetStillColliders(island);
  }
}
