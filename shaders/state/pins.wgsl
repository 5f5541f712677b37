import package::geometry::pose::rotate;
import package::state::cloth::vertices;

/** The most pins in a scene. */
const PINS = 1024u;

/** Turns its vertices about their centre at rest, and then moves them. */
struct Pin {
  rotation: vec4f,
  centre: vec3f,
  offset: vec3f,
}

@group(0) @binding(16) var<storage, read> pins: array<Pin, PINS>;

/** Where the pin of vertex `i` wants it. A pin that does not move gives exactly the rest position. */
fn pinGoal(i: u32) -> vec3f {
  let pin = pins[vertices[i].pin - 1u];
  let arm = vertices[i].rest - pin.centre;
  return vertices[i].rest + (rotate(pin.rotation, arm) - arm + pin.offset);
}
