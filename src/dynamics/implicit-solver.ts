import {
  dynamicsAssembleShader,
  dynamicsIterateShader,
  dynamicsNewtonShader,
  dynamicsPreconditionShader,
  dynamicsSupportShader,
  CoarseLayout,
  GripLayout,
  KrylovLayout,
  NEWTON_ITERATIONS,
  PatchLayout,
  RowLayout,
  SOLVER_GROUPS,
  WORKGROUP,
} from '../generated/shaders.ts';
import { compile } from '../gpu/kernel.ts';
import type { Fabric } from '../scene/fabrics.ts';
import type { SolverFactory } from './solver.ts';
import { stretchLimitOf } from './stretch-limit.ts';

const shaders = {
  assemble: dynamicsAssembleShader,
  iterate: dynamicsIterateShader,
  newton: dynamicsNewtonShader,
  precondition: dynamicsPreconditionShader,
};

const LINEAR_ITERATIONS = { least: 14, most: 200 };
/** The preconditioner's patches leave this share of the κ that comes from stretch. They do little for bending. */
const PATCHED = 0.3;

/**
 * Conjugate gradients need about √κ iterations in all, where κ is the stiffest mode's stiffness
 * over a vertex's inertia. The factors are those of an equilateral mesh, rounded up.
 */
function linearIterations(edge: number, fabric: Fabric, timestep: number): number {
  const inertia = (fabric.density * edge ** 2) / timestep ** 2;
  // Few edges are at their limit, and most of those only partly.
  const limit = 0.2 * stretchLimitOf(fabric).limitStiffness;
  const stiffness =
    PATCHED * 6 * Math.max(...fabric.stretchStiffness, limit) +
    (200 * fabric.bendStiffness) / edge ** 2;
  const each = Math.round(Math.sqrt(stiffness / inertia) / NEWTON_ITERATIONS);
  return Math.min(Math.max(each, LINEAR_ITERATIONS.least), LINEAR_ITERATIONS.most);
}

/** Every workgroup gets as many patches, so that none is left working alone. */
function solverThreads(vertices: number): number {
  const patches = Math.ceil(vertices / WORKGROUP);
  return WORKGROUP * Math.ceil(patches / Math.ceil(patches / SOLVER_GROUPS));
}

/** Backward Euler, by Newton's method and conjugate gradients. See `docs/dynamics.md`. */
export const createImplicitSolver: SolverFactory = async (gpuCloth) => {
  const { memory, cloth } = gpuCloth;
  const { assemble, iterate, newton, precondition } = await compile(memory.device, shaders);
  const { support } = gpuCloth.slots.supports
    ? await compile(memory.device, { support: dynamicsSupportShader })
    : {};
  const system = gpuCloth.attach((slots) => ({
    rows: slots.vertices * RowLayout.size,
    blocks: slots.neighbourLinks * 9 * 4,
    angles: 4 * slots.hinges,
    krylov: 2 * slots.vertices * KrylovLayout.size,
    coarse:
      CoarseLayout.fields.list.offset + Math.ceil(slots.vertices / WORKGROUP) * PatchLayout.size,
    grips: slots.contacts * GripLayout.size,
  }));

  return {
    step(recorder, { pieces, timestep }, start) {
      const { buffers } = system;
      const { vertices: vertexCount, hinges: hingeCount, supports: supportCount } = gpuCloth.slots;
      const threads = solverThreads(vertexCount);
      const iterations = Math.max(
        ...pieces.map(({ fabric }, p) =>
          linearIterations(cloth.pieces[p].medianEdge, fabric, timestep),
        ),
      );
      recorder.stage('dynamics');
      if (start) recorder.run(newton.restart, buffers, vertexCount, start === 'new' ? 1 : 0);
      recorder.run(newton.predict, buffers, vertexCount);
      for (let n = 0; n < NEWTON_ITERATIONS; n++) {
        recorder.run(assemble.measureHinges, buffers, Math.max(hingeCount, 1));
        recorder.run(assemble.assembleElements, buffers, vertexCount);
        if (support) recorder.run(support.assembleSupports, buffers, vertexCount, n);
        recorder.run(assemble.assembleContacts, buffers, vertexCount, n);
        recorder.run(precondition.precondition, buffers, vertexCount);
        // An iteration's step is applied by the one after it.
        for (let k = 0; k <= iterations; k++) {
          recorder.run(iterate.iterate, buffers, threads, k && 2 - (k % 2));
        }
        if (support) recorder.run(support.updateSupports, buffers, supportCount, n);
        recorder.run(newton.pressContacts, buffers, vertexCount);
        recorder.run(newton.update, buffers, vertexCount);
      }
      recorder.run(newton.remember, buffers, vertexCount);
    },
  };
};
