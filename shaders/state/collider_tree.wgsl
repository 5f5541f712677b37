// Each collider's elements sit in a box tree in its own frame, so rigid motion refits nothing.

import package::geometry::closest::awayFromTriangle;
import package::geometry::numeric::{HUGE, highOf, lengthSquared, lowOf};
import package::state::colliders::colliders;

/**
 * A tree is stored depth first. A box is two words, low and high, and is followed by what is in it.
 * An element is three words, its corners.
 */
struct Word {
  point: vec3f,
  /** In a box's first word, where to go on if the box is missed. Otherwise 0. */
  skip: u32,
}

@group(0) @binding(29) var<storage, read> forest: array<Word>;

/** A walk over the elements that may come within `reach` of a box. `reach` may shrink on the way. */
struct Walk {
  low: vec3f,
  high: vec3f,
  reach: f32,
  cursor: u32,
  end: u32,
  element: mat3x3f,
}

fn walkNear(c: u32, points: mat3x3f, reach: f32) -> Walk {
  return Walk(lowOf(points), highOf(points), reach, colliders[c].tree.x, colliders[c].tree.y, mat3x3f());
}

fn hasMore(walk: Walk) -> bool {
  return walk.cursor < walk.end;
}

/** Finds the next element, if there is one. */
fn advanceWalk(walk: ptr<function, Walk>) -> bool {
  while hasMore(*walk) {
    let at = (*walk).cursor;
    let first = forest[at];
    var low = first.point;
    var high = forest[at + 1u].point;
    if first.skip == 0u {
      let third = forest[at + 2u].point;
      (*walk).element = mat3x3f(low, high, third);
      low = min(min(low, high), third);
      high = max(max(first.point, high), third);
    }
    let near = length(max(max(low - (*walk).high, (*walk).low - high), vec3f())) <= (*walk).reach;
    (*walk).cursor = select(select(first.skip, at + 2u, near), at + 3u, first.skip == 0u);
    if near && first.skip == 0u {
      return true;
    }
  }
  return false;
}

/** Ends the walk on the element that is nearest to `point`, and returns whether it met any. */
fn nearestElement(walk: ptr<function, Walk>, point: vec3f) -> bool {
  var least = HUGE;
  var nearest: mat3x3f;
  while advanceWalk(walk) {
    let squared = lengthSquared(awayFromTriangle(point, (*walk).element));
    if squared < least || least == HUGE {
      least = min(squared, 0.5 * HUGE);
      nearest = (*walk).element;
      (*walk).reach = min((*walk).reach, sqrt(squared));
    }
  }
  (*walk).element = nearest;
  return least != HUGE;
}
