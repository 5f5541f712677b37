// Once the cloth has made its moves of a time step, the skin gives way where it would meet them. So a body is drawn
// under its cloth, and neither has waited for the other.

import package::geometry::numeric::{TINY, capped, direction, smallest};
import package::gpu::dispatch::{WORKGROUP, argument};
import package::state::cloth::{isTriangle, isVertex, positionOf, triangles, world};
import package::state::colliders::colliders;
import package::state::proposal::skinMoves;
import package::state::skin::{Sweep, advanceOnSkin, boxesOf, skin, skinWords, walkSkin};
import package::safety::collider_guards::standoff;
import package::safety::skin::{areApartAcrossFaces, listedWearers, advanceConservatively};
import package::contact::state::control;
import package::contact::tuning::{DENT_CLEARANCE, DENT_PLANES};

/** For each triangle slot, 1 if it has dented the skin in the latest round. */
@group(0) @binding(108) var<storage, read_write> denting: array<u32>;

/** The most that one round moves a vertex, in gives, and the steps in which that is counted. */
const DEEPEST_DENT = 2.0;
const DEPTHS = 4095.0;

/** The deepest dent sorts last. Under its depth are 10 bits for each coordinate of its direction on an octahedron. */
fn packDent(depth: f32, inwards: vec3f) -> u32 {
  let p = inwards / max(dot(abs(inwards), vec3f(1)), TINY);
  let flat = select(p.xy, (1.0 - abs(p.yx)) * select(vec2f(1), vec2f(-1), p.xy < vec2f()), p.z < 0.0);
  let cell = vec2u(round(511.0 * (flat + 1.0)));
  return (u32(ceil(DEPTHS * saturate(depth / DEEPEST_DENT))) << 20u) | (cell.x << 10u) | cell.y;
}

fn unpackDent(bits: u32) -> vec3f {
  let flat = vec2f(vec2u(bits >> 10u, bits) & vec2u(1023u)) / 511.0 - 1.0;
  let z = 1.0 - abs(flat.x) - abs(flat.y);
  let xy = select(flat, (1.0 - abs(flat.yx)) * select(vec2f(1), vec2f(-1), flat < vec2f()), z < 0.0);
  return DEEPEST_DENT * f32(bits >> 20u) / DEPTHS * direction(vec3f(xy, z));
}

/** `argument` numbers the rounds. The later ones visit only the triangles that have dented the skin in the one before. */
@compute @workgroup_size(WORKGROUP)
fn findDents(@builtin(global_invocation_id) id: vec3u) {
  if !isTriangle(id.x) || (argument > 0u && denting[id.x] == 0u) {
    return;
  }
  let c = triangles[id.x].corners;
  let cloth = Sweep(
    mat3x3f(listedWearers[c.x].start, listedWearers[c.y].start, listedWearers[c.z].start),
    mat3x3f(positionOf(c.x), positionOf(c.y), positionOf(c.z)),
  );
  let exempt = listedWearers[c.x].inside | listedWearers[c.y].inside | listedWearers[c.z].inside;
  let clearance = DENT_CLEARANCE * standoff(c.x, firstTrailingBit(skin.deforming));
  var walk = walkSkin(boxesOf(cloth), clearance.x, ~exempt);
  var hasDented = false;
  while advanceOnSkin(&walk) {
    let e = walk.element;
    walk.sweep.end = mat3x3f(skinMoves[e.x].candidate, skinMoves[e.y].candidate, skinMoves[e.z].candidate);
    if areApartAcrossFaces(cloth, walk.sweep, clearance.x) {
      continue;
    }
    let found = advanceConservatively(cloth, walk.sweep, clearance.x, DENT_PLANES);
    let depths = found.normal * walk.sweep.end - smallest(found.normal * cloth.end) + clearance.y;
    for (var k = 0u; k < 3u && found.wereApart && !found.isClear; k++) {
      if depths[k] > 0.0 {
        atomicMax(&skinMoves[walk.element[k]].dent, packDent(depths[k] / colliders[walk.element.w].give, -found.normal));
        hasDented = true;
      }
    }
  }
  denting[id.x] = u32(hasDented);
}

/** No vertex ends farther than its collider's give from its pose. */
@compute @workgroup_size(WORKGROUP)
fn applyDents(@builtin(global_invocation_id) id: vec3u) {
  let v = id.x;
  if v < skin.vertexCount && atomicLoad(&skinMoves[v].dent) != 0u {
    let give = colliders[skinWords[2u * v].w].give;
    let dented = skinMoves[v].candidate + give * unpackDent(atomicExchange(&skinMoves[v].dent, 0u));
    skinMoves[v].candidate = skinMoves[v].posed + capped(dented - skinMoves[v].posed, give);
  }
}

@compute @workgroup_size(WORKGROUP)
fn countPinched(@builtin(global_invocation_id) id: vec3u) {
  if isVertex(id.x) && listedWearers[id.x].pinched != 0u {
    atomicAdd(&control.counters.pinched, 1u);
  }
}
