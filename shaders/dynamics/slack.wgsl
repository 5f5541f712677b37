// Pins with slack. A vertex is free inside a ball about its place, and a stiff spring holds it at the ball's surface.

import package::geometry::numeric::{IDENTITY, direction, outer};
import package::gpu::dispatch::WORKGROUP;
import package::state::cloth::{isPinned, isVertex, motions};
import package::state::pins::pins;
import package::dynamics::matrix::addTie;
import package::dynamics::state::{expectedFall, vectors};
import package::dynamics::surroundings::inertiaOf;
import package::dynamics::tuning::SLACK_STIFFNESS;

@compute @workgroup_size(WORKGROUP)
fn addSlack(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if !isVertex(i) || isPinned(i) || pins.places[i].w == 0.0 {
    return;
  }
  let slack = pins.places[i].w;
  let away = (motions[i].position - pins.places[i].xyz) + motions[i].displacement;
  let expected = away + expectedFall(i);
  if length(expected) > slack {
    let normal = direction(expected);
    let stiffness = SLACK_STIFFNESS * inertiaOf(i);
    // Across the normal, the ball's curvature holds a vertex that is pulled hard.
    let across = saturate(1.0 - slack / length(expected));
    vectors[i].residual -= stiffness * (dot(away, normal) - slack) * normal;
    addTie(i, stiffness * ((1.0 - across) * outer(normal, normal) + across * IDENTITY));
  }
}
