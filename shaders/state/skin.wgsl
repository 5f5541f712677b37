// The skin: the surfaces of all colliders that can deform, in the cloth's coordinates, under one box tree.

import package::geometry::numeric::{highOf, lengthSquared, lowOf};

/** The children of a node, and the elements of a leaf. The tree is a heap: the root is node 0, and the children of n start at 4n + 1. */
const SKIN_BRANCHES = 4u;

struct Skin {
  vertexCount: u32,
  elementCount: u32,
  firstLeaf: u32,
  /** A bit for each collider that deforms. The others are rigid, and their skin takes no part. */
  deforming: u32,
  /** A bit for each that has only now been put where it is, so that any cloth may be inside it. */
  fresh: u32,
}

@group(0) @binding(100) var<uniform> skin: Skin;
/**
 * Only `safety/skin_tree.wgsl` writes it. Each vertex has two words: its safe position with its collider, and the end of its
 * move. Each element has one: its corners and its collider. Each node has four: its box at the start, and at the end.
 */
@group(0) @binding(101) var<storage, read> skinWords: array<vec4u>;

fn wordOfElement(e: u32) -> u32 {
  return 2u * skin.vertexCount + e;
}

fn wordOfNode(n: u32) -> u32 {
  return wordOfElement(skin.elementCount) + 4u * n;
}

fn pointAt(word: u32) -> vec3f {
  return bitcast<vec3f>(skinWords[word].xyz);
}

fn hasBit(mask: u32, c: u32) -> bool {
  return extractBits(mask, c, 1u) != 0u;
}

/** A triangle at the start and at the end of a time step. Its corners go straight from one to the other. */
struct Sweep {
  start: mat3x3f,
  end: mat3x3f,
}

fn sweptTo(sweep: Sweep, time: f32) -> mat3x3f {
  return sweep.start + time * (sweep.end - sweep.start);
}

fn sweepOf(element: vec4u) -> Sweep {
  let at = 2u * element.xyz;
  return Sweep(mat3x3f(pointAt(at.x), pointAt(at.y), pointAt(at.z)), mat3x3f(pointAt(at.x + 1u), pointAt(at.y + 1u), pointAt(at.z + 1u)));
}

/** The low and high corner at the start, and then at the end. */
fn boxesOf(sweep: Sweep) -> mat4x3f {
  return mat4x3f(lowOf(sweep.start), highOf(sweep.start), lowOf(sweep.end), highOf(sweep.end));
}

/** A walk over the elements of some `colliders` that may come within `reach` of moving `boxes`. `reach` may shrink on the way. */
struct SkinWalk {
  boxes: mat4x3f,
  reach: f32,
  colliders: u32,
  /** The next node, which is 0 at the end, and the elements that are left of the latest leaf. */
  node: u32,
  cursor: u32,
  stop: u32,
  element: vec4u,
  sweep: Sweep,
}

fn walkSkin(boxes: mat4x3f, reach: f32, colliders: u32) -> SkinWalk {
  return SkinWalk(boxes, reach, colliders & skin.deforming, 1u, 0u, 0u, vec4u(), Sweep());
}

/** A gap along an axis is concave in time, so one that is there at both ends is there throughout. Common motion is free. */
fn mayReach(a: mat4x3f, b: mat4x3f, reach: f32) -> bool {
  let gap = max(max(min(b[0] - a[1], b[2] - a[3]), min(a[0] - b[1], a[2] - b[3])), vec3f());
  return all(gap <= vec3f(reach)) && lengthSquared(min(gap, vec3f(reach))) <= reach * reach;
}

fn nodeAfterSkin(n: u32) -> u32 {
  var next = n + 1u;
  while next % SKIN_BRANCHES == 1u {
    next /= SKIN_BRANCHES;
  }
  return next;
}

fn isInLeaf(walk: ptr<function, SkinWalk>) -> bool {
  return (*walk).cursor < (*walk).stop;
}

/** Finds the next element, if there is one. */
fn advanceOnSkin(walk: ptr<function, SkinWalk>) -> bool {
  while isInLeaf(walk) || (*walk).node != 0u {
    while !isInLeaf(walk) && (*walk).node != 0u {
      let node = (*walk).node;
      let at = wordOfNode(node);
      let isNear = mayReach((*walk).boxes, mat4x3f(pointAt(at), pointAt(at + 1u), pointAt(at + 2u), pointAt(at + 3u)), (*walk).reach);
      if isNear && node >= skin.firstLeaf {
        (*walk).cursor = SKIN_BRANCHES * (node - skin.firstLeaf);
        (*walk).stop = min((*walk).cursor + SKIN_BRANCHES, skin.elementCount);
      }
      (*walk).node = select(nodeAfterSkin(node), SKIN_BRANCHES * node + 1u, isNear && node < skin.firstLeaf);
    }
    if isInLeaf(walk) {
      (*walk).element = skinWords[wordOfElement((*walk).cursor)];
      (*walk).sweep = sweepOf((*walk).element);
      (*walk).cursor++;
      if hasBit((*walk).colliders, (*walk).element.w) && mayReach((*walk).boxes, boxesOf((*walk).sweep), (*walk).reach) {
        return true;
      }
    }
  }
  return false;
}
