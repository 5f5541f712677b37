import { expect } from 'chai';
import { implicitSolver } from '../../src/dynamics/implicit-solver.ts';
import { MotionLayout } from '../../src/generated/shaders.ts';
import { countIntersections } from '../../src/geometry/intersections.ts';
import { addScaled, scaled } from '../../src/geometry/vector.ts';
import { Recorder } from '../../src/gpu/recorder.ts';
import { device, readStructs, run, simulate, vectorOf } from '../support/gpu.js';
import { heightOf, sheet } from '../support/meshes.js';

describe('the judge', () => {
  it('finds the crossings that appear when collision is left out', async () => {
    const strip = sheet(0.06, 0.4, 0.02, { rotation: [3, 0, 0] });
    const steps = 45;
    const simulation = await simulate(strip);
    const { gpuCloth, settings } = simulation;

    // The same solver, with each of its targets taken as it is.
    const solver = await implicitSolver()(gpuCloth);
    let most = 0;
    for (let n = 0; n < steps; n++) {
      const recorder = new Recorder(device);
      solver.step(recorder, settings, n === 0);
      recorder.submit();
      const motions = await readStructs(MotionLayout, gpuCloth.buffers.motions);
      const positions = Array.from({ length: gpuCloth.slots.vertices }, (_, i) => {
        const move = vectorOf(motions, i, 'displacement');
        const position = addScaled(vectorOf(motions, i, 'position'), move, 1);
        motions.set(i, { position, velocity: scaled(move, 1 / settings.timestep) });
        return position;
      }).flat();
      device.queue.writeBuffer(gpuCloth.buffers.motions, 0, motions.bytes);
      most = Math.max(most, countIntersections({ positions, indices: strip.indices }));
    }
    expect(most).to.be.above(20);

    await simulation.reset();
    const end = await run(simulation, steps, (state) =>
      expect(countIntersections(state)).to.equal(0),
    );
    expect(heightOf(end.positions)).to.be.below(0.2);
  });
});
