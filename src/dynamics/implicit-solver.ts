import {
  dynamicsAssembleShader,
  dynamicsIterateShader,
  dynamicsNewtonShader,
  KrylovLayout,
  REDUCING_WORKGROUP,
  RowLayout,
  SOLVER_GROUPS,
} from '../generated/shaders.ts';
import { compile } from '../gpu/kernel.ts';
import type { Settings } from '../scene/scene.ts';
import type { SolverFactory } from './solver.ts';

const shaders = {
  assemble: dynamicsAssembleShader,
  iterate: dynamicsIterateShader,
  newton: dynamicsNewtonShader,
};

const T = (globalThis as any).TUNE ?? {};
const NEWTON_ITERATIONS = T.newton ?? 2;

/**
 * Conjugate gradients need about √κ iterations, where κ is an edge's stiffness over its inertia.
 */
export function linearIterations(edge: number, { fabric, timestep }: Settings): number {
  const inertia = (fabric.density * edge ** 2) / timestep ** 2;
  const stiffness = 6 * Math.max(...fabric.stretchStiffness) + (200 * fabric.bendStiffness) / edge ** 2;
  return T.cg ?? Math.round(Math.min(Math.max(0.5 * Math.sqrt(stiffness / inertia), 16), 200));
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
    partialSums: memory.storage('partial sums', 2 * SOLVER_GROUPS * 16),
  };
  const groups = Math.min(Math.ceil(vertexCount / REDUCING_WORKGROUP), SOLVER_GROUPS);

  return {
    step(recorder, settings, first) {
      const iterations = linearIterations(cloth.medianEdge, settings);
      recorder.stage('dynamics');
      if (first) recorder.run(newton.restart, buffers, vertexCount);
      recorder.run(newton.predict, buffers, vertexCount);
      for (let n = 0; n < NEWTON_ITERATIONS; n++) {
        recorder.run(assemble.assembleElements, buffers, vertexCount);
        recorder.run(assemble.assembleContacts, buffers, vertexCount, n);
        for (let k = 0; k <= iterations; k++) {
          recorder.runGroups(iterate.iterate, buffers, groups, k && 2 - (k % 2));
        }
        recorder.run(newton.update, buffers, vertexCount);
      }
      recorder.run(newton.remember, buffers, vertexCount);
    },
  };
};
