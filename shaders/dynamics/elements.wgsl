// The cloth's own forces and their blocks of H. Each hinge works out what acts along its edge, from
// the triangles on its two sides, so nothing is scattered.

import package::geometry::numeric::{IDENTITY, TINY, direction, hash, lengthSquared, noise, outer, packAxis};
import package::gpu::dispatch::WORKGROUP;
import package::state::cloth::{NONE, Triangle, fabrics, hinges, triangles, world};
import package::dynamics::bending::{Bend, evaluateBend, footOf};
import package::dynamics::matrix::{blocks, makeBlocks};
import package::dynamics::membrane::{Ends, evaluateLimit, evaluateMembrane};
import package::dynamics::state::{isFirstIteration, spansOf};
import package::dynamics::tuning::{IMPERFECTION, LIMP, SIDEWAYS};

/** What a hinge gives its ends. */
struct Pull {
  /** On its first end. The second takes what balances this and the wings. */
  force: vec3f,
  /** The cloth's normal there, for `unpackAxis`. */
  normal: u32,
}

/** Each hinge at the current iterate. Its slopes are scaled by the root of its stiffness, and a limp one has NONE for feet. */
@group(0) @binding(64) var<storage, read_write> bends: array<Bend>;
@group(0) @binding(65) var<storage, read_write> pulls: array<Pull>;

/** Spare slots have equal corners. */
fn isHinge(h: u32) -> bool {
  return h < world.hingeCount && hinges[h].corners.x != hinges[h].corners.y;
}

/** A hinge's two triangles. On a border they are the same. */
fn facesOf(h: u32) -> vec2u {
  let faces = hinges[h].faces;
  return select(faces, faces.xx, faces.y == NONE);
}

fn bendStiffnesses(faces: vec2u) -> vec2f {
  return vec2f(fabrics[triangles[faces.x].fabric].bendStiffness, fabrics[triangles[faces.y].fabric].bendStiffness);
}

fn massOfTriangle(t: u32) -> f32 {
  return fabrics[triangles[t].fabric].density * triangles[t].area;
}

/** N/m at its wings. */
fn stiffnessOf(bend: Bend) -> f32 {
  return lengthSquared(bend.left) + lengthSquared(bend.right);
}

fn isLimp(bend: Bend) -> bool {
  return bend.feet == NONE;
}

@compute @workgroup_size(WORKGROUP)
fn measureHinges(@builtin(global_invocation_id) id: vec3u) {
  let h = id.x;
  if !isHinge(h) {
    return;
  }
  let spans = spansOf(hinges[h].corners);
  let faces = facesOf(h);
  let stiffness = dot(hinges[h].bounds, bendStiffnesses(faces));
  var bend = evaluateBend(spans.start + spans.moved, hinges[h].restAngle, sqrt(stiffness));
  let inertia = min(massOfTriangle(faces.x), massOfTriangle(faces.y)) / (world.timestep * world.timestep);
  bend.feet = select(bend.feet, NONE, stiffnessOf(bend) < LIMP * inertia);
  bends[h] = bend;
}

/** The slopes of a hinge's angle at its four corners. A wing's foot shares its slope out among the ends. */
fn slopesOf(bend: Bend, feet: vec2f) -> mat4x3f {
  let wings = mat2x3f(bend.left, bend.right);
  return mat4x3f(wings * (feet - 1.0), wings * -feet, bend.left, bend.right);
}

/**
 * Bending's block between two corners of a hinge. It leaves the couplings out, so that it stays
 * among the neighbours across a hinge.
 */
fn bendBlock(bend: Bend, h: u32, ends: vec2u) -> mat3x3f {
  if isLimp(bend) {
    return mat3x3f();
  }
  let corners = hinges[h].corners;
  let slopes = slopesOf(bend, 0.5 + unpack2x16float(bend.feet));
  return outer(slopes * vec4f(corners == vec4u(ends.x)), slopes * vec4f(corners == vec4u(ends.y)));
}

/** What a hinge adds up for its first end. */
struct Sum {
  force: vec3f,
  /** In the column of the second end. */
  across: mat3x3f,
  /** Σ couplings · angles, for each of its triangles. */
  coupled: vec2f,
}

/** One end is an end of the partner too, and the other is its wing. Returns the partner's angle. */
fn addPartner(sum: ptr<function, Sum>, partner: u32, ends: vec2u) -> f32 {
  let bend = bends[partner];
  (*sum).across += bendBlock(bend, partner, ends);
  let next = hinges[partner].next;
  if next != NONE && any(ends == vec2u(hinges[partner].corners.w)) {
    (*sum).across += bendBlock(bends[next], next, ends);
  }
  return bend.angle;
}

/** The slopes of warp and weft at a triangle's corner `i`. */
fn slopeAt(triangle: Triangle, i: u32) -> vec2f {
  return vec3f(triangle.corners == vec3u(i)) * mat2x3f(triangle.warp, triangle.weft);
}

/**
 * Adds a triangle with the corners `c`: the two ends and its wing. `now` and `taut` lead from the first
 * to the other two. Returns the angles of its other hinges.
 */
fn addTriangle(sum: ptr<function, Sum>, t: u32, c: vec3u, now: mat2x3f, taut: mat2x3f, partners: vec2u) -> vec2f {
  let triangle = triangles[t];
  let side = Ends(slopeAt(triangle, c.x), slopeAt(triangle, c.y));
  let toThreads = transpose(mat2x2f(side.end, slopeAt(triangle, c.z))) * (1.0 / fabrics[triangle.fabric].restScale);
  // A scale changes the area by its square, and the two slopes by its inverse.
  let stiffness = triangle.area * fabrics[triangle.fabric].stretchStiffness;
  let membrane = evaluateMembrane(now * toThreads, taut * toThreads, stiffness, side);
  (*sum).force += membrane.tension * now[0];
  (*sum).across += membrane.across;
  return vec2f(addPartner(sum, partners.x, c.xy), addPartner(sum, partners.y, c.xy));
}

@compute @workgroup_size(WORKGROUP)
fn assembleHinges(@builtin(global_invocation_id) id: vec3u) {
  let h = id.x;
  if !isHinge(h) {
    return;
  }
  let hinge = hinges[h];
  let c = hinge.corners;
  let spans = spansOf(c);
  let now = spans.start + spans.moved;
  // Coasting along straight lines stretches cloth that turns, and that tension is not real. So the
  // first iteration takes the stiffness across a thread from where the time step starts.
  let taut = spans.start + f32(!isFirstIteration()) * spans.moved;

  let bend = bends[h];
  let sideways = select(SIDEWAYS, 1.0, isLimp(bend)) * stiffnessOf(bend);
  var sum = Sum(vec3f(), bendBlock(bend, h, c.xy) - sideways * IDENTITY, vec2f());
  var compression = 0.0;
  if hinge.partners.x != NONE {
    let angles = addTriangle(&sum, hinge.faces.x, c.xyz, mat2x3f(now[0], now[1]), mat2x3f(taut[0], taut[1]), hinge.partners.xy);
    sum.coupled.x = dot(hinge.couplings.xy, angles);

    let triangle = triangles[hinge.faces.x];
    let rest = 2.0 * triangle.area * length(slopeAt(triangle, c.z)) * fabrics[triangle.fabric].restScale;
    // The edge goes on lengthening as it did in the last time step, which leaves out its turning.
    // One that was shortening may stop, so its spring stays engaged.
    let lengthened = length(taut[0]) - length(2.0 * taut[0] - now[0]);
    let expected = length(taut[0]) + max(lengthened, 0.0);
    let limit = evaluateLimit(now[0], expected, rest, fabrics[triangle.fabric]);
    sum.force += limit.force;
    sum.across -= limit.stiffness;
    compression = 1.0 - length(now[0]) / max(rest, TINY);
  }
  if hinge.partners.z != NONE {
    let angles = addTriangle(&sum, hinge.faces.y, c.xyw, mat2x3f(now[0], now[2]), mat2x3f(taut[0], taut[2]), hinge.partners.zw);
    sum.coupled.y = dot(hinge.couplings.zw, angles);
  }

  // Real cloth is never exactly flat. Where this is, an edge that is compressed pushes a little askew, so that it can buckle.
  // Edges across a tension push too, without being any shorter, and are left alone.
  // So is cloth that gravity takes out of its plane anyway.
  let normal = direction(cross(now[0], now[1]));
  let isUpright = abs(dot(normal, world.gravity)) <= IMPERFECTION * length(world.gravity);
  let flatness = f32(isUpright) * saturate(1.0 - abs(bend.angle + hinge.restAngle) / IMPERFECTION);
  let pushing = saturate(compression / IMPERFECTION) * max(-dot(sum.force, direction(now[0])), 0.0);
  sum.force += IMPERFECTION * flatness * pushing * noise(hash(c.x) + c.y) * normal;

  let stiffnesses = bendStiffnesses(facesOf(h));
  let scale = inverseSqrt(max(dot(hinge.bounds, stiffnesses), TINY));
  let moment = scale * dot(stiffnesses, hinge.weights * bend.angle + sum.coupled);
  sum.force -= moment * slopesOf(bend, vec2f(footOf(now[0], now[1]), footOf(now[0], now[2])))[0];
  blocks[h] = makeBlocks(f32(!isLimp(bend)) * bend.left, bend.right, moment, sum.across);

  let left = cross(now[0], now[1]);
  let right = cross(now[2], now[0]);
  pulls[h] = Pull(sum.force, packAxis(left + select(right, -right, dot(left, right) < 0.0)));
}
