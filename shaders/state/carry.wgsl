// Carries a finer mesh along with the simulated one. A point follows its triangle halfway, and for the other half
// the turns of that triangle's corners, which rounds the surface (James, 2020). At rest it is exactly in place.

import package::geometry::numeric::{IDENTITY, TINY, direction, outer};
import package::gpu::dispatch::WORKGROUP;
import package::state::cloth::{fanOf, positionOf, vertices, world};
import package::state::corner::{Corner, packNormal, unpackNormal};

/** The point of the cloth that a corner rides on. */
struct Seat {
  /** Counted from the piece's first. */
  vertices: vec3u,
  /** 1 if the corner only turns about it. */
  isRigid: u32,
  weights: vec3f,
}

struct Carrier {
  firstVertex: u32,
  vertexCount: u32,
  cornerCount: u32,
}

@group(0) @binding(32) var<uniform> carrier: Carrier;
@group(0) @binding(33) var<storage, read> seats: array<Seat>;
@group(0) @binding(34) var<storage, read> restCorners: array<Corner>;
@group(0) @binding(35) var<storage, read_write> carriedCorners: array<Corner>;
/** How each vertex of the piece has turned since it was loaded. */
@group(0) @binding(36) var<storage, read_write> turns: array<mat3x3f>;

/** Björck's iteration, which needs no inverse. Where the cloth is folded flat, what has no direction is left short. */
fn nearestRotation(given: mat3x3f) -> mat3x3f {
  let squares = dot(given[0], given[0]) + dot(given[1], given[1]) + dot(given[2], given[2]);
  var turn = given * inverseSqrt(max(squares / 2.9, TINY));
  for (var n = 0u; n < 5u; n++) {
    turn = turn * (1.5 * IDENTITY - 0.5 * transpose(turn) * turn);
  }
  return turn;
}

/** The deformation of a triangle that also takes its normal to its normal, times twice its area at rest. */
fn deformationOf(c: vec3u) -> mat3x3f {
  let rest = mat2x3f(vertices[c.y].rest - vertices[c.x].rest, vertices[c.z].rest - vertices[c.x].rest);
  let now = mat2x3f(positionOf(c.y) - positionOf(c.x), positionOf(c.z) - positionOf(c.x));
  let area = cross(rest[0], rest[1]);
  let normal = direction(area);
  return outer(now[0], cross(rest[1], normal)) + outer(now[1], cross(normal, rest[0])) +
    outer(direction(cross(now[0], now[1])), area);
}

@compute @workgroup_size(WORKGROUP)
fn turnVertices(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= carrier.vertexCount {
    return;
  }
  let i = carrier.firstVertex + id.x;
  var sum = mat3x3f();
  for (var n = 0u; n < vertices[i].fanCount; n++) {
    sum += deformationOf(fanOf(i, n));
  }
  turns[id.x] = nearestRotation(sum * (1.0 / vertices[i].area));
}

@compute @workgroup_size(WORKGROUP)
fn carryCorners(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= carrier.cornerCount {
    return;
  }
  let seat = seats[id.x];
  let c = seat.vertices + carrier.firstVertex;
  let rest = mat3x3f(vertices[c.x].rest, vertices[c.y].rest, vertices[c.z].rest);
  let foot = rest * seat.weights;
  var position = vec3f();
  var turn = mat3x3f();
  for (var k = 0u; k < 3u; k++) {
    let own = turns[seat.vertices[k]];
    position += seat.weights[k] * (positionOf(c[k]) + 0.5 * (own * (foot - rest[k])));
    turn += seat.weights[k] * own;
  }
  if seat.isRigid != 0u {
    turn = nearestRotation(turn);
  }
  var corner = restCorners[id.x];
  let lowest = min(world.floorHeight, corner.position.y);
  corner.position = position + turn * (corner.position - foot);
  corner.position.y = max(corner.position.y, lowest);
  corner.normal = packNormal(direction(turn * unpackNormal(corner.normal)));
  carriedCorners[id.x] = corner;
}
