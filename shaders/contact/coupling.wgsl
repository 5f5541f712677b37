// The border between the dynamics state and the safe state, before and after the collision steps.

import package::geometry::numeric::{TINY, capped, largest};
import package::gpu::dispatch::WORKGROUP;
import package::gpu::workgroup::{maximumFor, raiseInGroup};
import package::state::cloth::{isPinned, isVertex, maxDisplacementOf, motions, neighbourOf, positionOf, restLengthsBetween, vertices, world};
import package::safety::margins::isFinite;
import package::contact::account::accountForStep;
import package::contact::state::{control, moves};
import package::contact::tuning::{DEFLECTION_MEMORY, FARTHEST_TARGET, FASTEST_TARGET, STOPPED};

/** Takes the solver's target, which may be anything. One that is not finite means "stay". */
@compute @workgroup_size(WORKGROUP)
fn receive(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if i == 0u {
    control.stepsTaken = 0u;
    atomicStore(&control.askedContacts, 0u);
    atomicStore(&control.contactCount, 0u);
    atomicStore(&control.counters.contacts, 0u);
    atomicStore(&control.counters.guards, 0u);
    atomicStore(&control.counters.maxStretch, 0u);
    atomicStore(&control.counters.lag, 0u);
    atomicStore(&control.counters.stoppedPins, 0u);
    atomicStore(&control.counters.stoppedColliders, 0u);
    atomicStore(&control.counters.pinched, 0u);
    atomicStore(&control.counters.overLong, 0u);
  }
  if !isVertex(i) {
    return;
  }
  var displacement = motions[i].displacement;
  if !isFinite(displacement) {
    displacement = vec3f();
    motions[i].position = positionOf(i);
  }
  let farthest = max(FARTHEST_TARGET * maxDisplacementOf(i), FASTEST_TARGET * world.timestep);
  if largest(abs(displacement)) > farthest {
    // In two stages, because the reciprocal of a number near the largest float is flushed to 0.
    displacement *= 1.0 / 1048576.0;
    displacement *= farthest / largest(abs(displacement));
  }
  motions[i].displacement = displacement;
  moves[i].remaining = capped((motions[i].position - positionOf(i)) + displacement, 2.0 * farthest);
  moves[i].correction = vec3f();
  moves[i].stopped = 0u;
}

/** Pulls the dynamics state towards the safe one, and measures the step. */
fn coupleVertex(i: u32) {
  let displacement = motions[i].displacement;
  let correction = moves[i].correction;
  let lag = length(moves[i].remaining);
  // Contact enters the velocity, and lag does not: a vertex that got part of the way has lived
  // through that part of the time step. It keeps its momentum and gains no more than is due.
  let lost = world.coupling * saturate(lag / max(length(displacement + correction), TINY));
  let velocity = mix(displacement / world.timestep, motions[i].velocity, lost);
  motions[i].velocity = velocity + world.coupling * correction / world.timestep;
  motions[i].position = positionOf(i) + (1.0 - world.coupling) * (moves[i].remaining - correction);
  let stopped = moves[i].stopped != 0u && lag > STOPPED * maxDisplacementOf(i);
  motions[i].stopped = u32(stopped);
  if isPinned(i) {
    motions[i].velocity = (displacement - moves[i].remaining) / world.timestep;
    motions[i].position = positionOf(i);
  }
  if stopped {
    atomicStore(&control.counters.stoppedPins, 1u);
  }

  var stretch = 0.0;
  for (var n = 0u; n < vertices[i].edgeCount; n++) {
    let k = neighbourOf(i, n);
    stretch = max(stretch, distance(positionOf(i), positionOf(k)) / restLengthsBetween(i, k).y);
  }
  moves[i].deflection = max(length(correction), DEFLECTION_MEMORY * moves[i].deflection);
  // The bits of floats that are not negative sort like the floats.
  raiseInGroup(0u, bitcast<u32>(stretch));
  raiseInGroup(1u, bitcast<u32>(length(correction) / maxDisplacementOf(i)));
  raiseInGroup(2u, bitcast<u32>(lag + select(0.0, motions[i].shortfall, isPinned(i))));
}

@compute @workgroup_size(WORKGROUP)
fn couple(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  accountForStep(id.x);
  if isVertex(id.x) {
    coupleVertex(id.x);
  }
  let most = maximumFor(thread);
  if thread == 0u {
    atomicMax(&control.counters.maxStretch, most);
  } else if thread == 1u {
    atomicMax(&control.counters.deflection, most);
  } else if thread == 2u {
    atomicMax(&control.counters.lag, most);
  }
}
