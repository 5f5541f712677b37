import {
  dynamicsAssembleShader,
  dynamicsIterateShader,
  dynamicsNewtonShader,
  KrylovLayout,
  RowLayout,
  SOLVER_GROUPS,
  SYSTEMS,
  WORKGROUP,
} from '../generated/shaders.ts';
import { compile } from '../gpu/kernel.ts';
import type { Settings } from '../scene/scene.ts';
import type { SolverFactory } from './solver.ts';

const shaders = {
  assemble: dynamicsAssembleShader,
  iterate: dynamicsIterateShader,
  newton: dynamicsNewtonShader,
};

const NEWTON_ITERATIONS = 2;
const LINEAR_ITERATIONS = { least: 16, most: 200 };

/**
 * Conjugate gradients need about √κ iterations in all, where κ is the stiffest mode's stiffness
 * over a vertex's inertia. The factors are those of an equilateral mesh, rounded up.
 */
function linearIterations(edge: number, { fabric, timestep }: Settings): number {
  const inertia = (fabric.density * edge ** 2) / timestep ** 2;
  const stiffness =
    6 * Math.max(...fabric.stretchStiffness) + (200 * fabric.bendStiffness) / edge ** 2;
  const each = Math.round(Math.sqrt(stiffness / inertia) / NEWTON_ITERATIONS);
  return Math.min(Math.max(each, LINEAR_ITERATIONS.least), LINEAR_ITERATIONS.most);
}

/** Backward Euler, by Newton's method and conjugate gradients. See `docs/dynamics.md`. */
export const createImplicitSolver: SolverFactory = async (gpuCloth) => {
  const { memory, vertexCount, cloth } = gpuCloth;
  const { assemble, iterate, newton } = await compile(memory.device, shaders);
  const buffers = {
    ...gpuCloth.buffers,
    rows: memory.storage('matrix rows', vertexCount * RowLayout.size),
    blocks: memory.storage('matrix blocks', gpuCloth.neighbourLinks * 9 * 4),
    krylov: memory.storage('solver vectors', 2 * vertexCount * KrylovLayout.size),
    partialSums: memory.storage('partial sums', 2 * SOLVER_GROUPS * SYSTEMS * 16),
  };
  const threads = Math.min(vertexCount, SOLVER_GROUPS * WORKGROUP);

  return {
    step(recorder, settings, first) {
      const iterations = linearIterations(cloth.medianEdge, settings);
      recorder.stage('dynamics');
      if (first) recorder.run(newton.restart, buffers, vertexCount);
      recorder.run(newton.predict, buffers, vertexCount);
      for (let n = 0; n < NEWTON_ITERATIONS; n++) {
        recorder.run(assemble.assembleElements, buffers, vertexCount);
        recorder.run(assemble.assembleContacts, buffers, vertexCount, n);
        // An iteration's step is applied by the one after it.
        for (let k = 0; k <= iterations; k++) {
          recorder.run(iterate.iterate, buffers, threads, k && 2 - (k % 2));
        }
        recorder.run(newton.update, buffers, vertexCount);
      }
      recorder.run(newton.remember, buffers, vertexCount);
    },
  };
};
