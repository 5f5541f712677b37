import package::geometry::pose::rotate;
import package::state::cloth::vertices;

/** The most pins in a scene. */
const PINS = 1024u;

/** Turns its vertices about their centre, and then moves them. */
struct Pin {
  rotation: vec4f,
  centre: vec3f,
  /** 1 if it has taken them at their `places`, and not at rest. */
  grabs: u32,
  offset: vec3f,
}

struct Pins {
  table: array<Pin, PINS>,
  /** For each vertex slot, once some pin grabs, follows or has slack: its place, and how far it may stray from there. */
  places: array<vec4f>,
}

@group(0) @binding(16) var<storage, read> pins: Pins;

/** Where the pin of vertex `i` wants it. A pin that does not move gives exactly the place where it took it. */
fn pinGoal(i: u32) -> vec3f {
  let pin = pins.table[vertices[i].pin - 1u];
  var taken = vertices[i].rest;
  if pin.grabs != 0u {
    taken = pins.places[i].xyz;
  }
  let arm = taken - pin.centre;
  return taken + (rotate(pin.rotation, arm) - arm + pin.offset);
}
