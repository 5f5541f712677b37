import * as gpu from '../generated/shaders.ts';
import { compile } from '../gpu/kernel.ts';
import { readBuffer } from '../gpu/memory.ts';
import type { Slots } from '../state/slots.ts';
import { effortFor, type Effort } from './effort.ts';
import type { SolverFactory } from './solver.ts';

const shaders = {
  predict: gpu.dynamicsPredictShader,
  elements: gpu.dynamicsElementsShader,
  contact: gpu.dynamicsContactShader,
  assemble: gpu.dynamicsAssembleShader,
  precondition: gpu.dynamicsPreconditionShader,
  iterate: gpu.dynamicsIterateShader,
  update: gpu.dynamicsUpdateShader,
};

const patchCount = ({ vertices }: Slots) => Math.ceil(vertices / gpu.PATCH);

const sizesOf = (slots: Slots) => ({
  histories: slots.vertices * gpu.HistoryLayout.size,
  lastForces: slots.contacts * gpu.ContactForceLayout.size,
  bends: slots.hinges * gpu.BendLayout.size,
  pulls: slots.hinges * gpu.PullLayout.size,
  blocks: slots.hinges * gpu.BlocksLayout.size,
  rows: slots.vertices * gpu.RowLayout.size,
  vectors: slots.vertices * gpu.VectorsLayout.size,
  exchange: 2 * slots.vertices * gpu.ExchangeLayout.size,
  patches: gpu.PatchesLayout.fields.list.offset + patchCount(slots) * gpu.PatchLayout.size,
});

/** The `argument` of a sweep, which picks the halves that it reads and writes. */
const argumentOf = (sweep: number) => sweep && 2 - (sweep % 2);

/**
 * Backward Euler, by Newton's method and conjugate gradients. See `docs/dynamics.md`. A `fixed`
 * effort replaces the one that suits the cloth, so that experiments can have a converged motion.
 */
export const implicitSolver =
  (fixed?: Effort): SolverFactory =>
  async (gpuCloth) => {
    const { device } = gpuCloth.memory;
    const [{ predict, elements, contact, assemble, precondition, iterate, update }, optional] =
      await Promise.all([
        compile(device, shaders),
        gpuCloth.slots.colliderContacts
          ? compile(device, { colliderContact: gpu.dynamicsColliderContactShader })
          : undefined,
      ]);
    const colliderContact = optional?.colliderContact;
    const system = gpuCloth.attach(sizesOf);

    return {
      step(recorder, settings, start, outlook) {
        const { buffers } = system;
        const { vertices, hinges, colliderContacts } = gpuCloth.slots;
        const patches = patchCount(gpuCloth.slots);
        const { newtonIterations, sweeps } = fixed ?? effortFor(gpuCloth.cloth, settings, outlook);
        recorder.stage('dynamics');
        if (start) recorder.run(predict.restart, buffers, vertices, start === 'new' ? 1 : 0);
        recorder.run(predict.predict, buffers, vertices);
        for (let n = 1; n <= newtonIterations; n++) {
          const argument =
            (n === 1 ? gpu.FIRST_ITERATION : 0) | (n === newtonIterations ? gpu.LAST_ITERATION : 0);
          recorder.run(elements.measureHinges, buffers, hinges);
          recorder.run(elements.assembleHinges, buffers, hinges, argument);
          recorder.run(contact.measureContacts, buffers, vertices, argument);
          recorder.run(assemble.gatherPulls, buffers, vertices);
          recorder.run(assemble.assembleRows, buffers, vertices, argument);
          if (colliderContact) {
            recorder.run(colliderContact.addToRows, buffers, vertices, argument);
            recorder.run(colliderContact.addToHinges, buffers, hinges, argument);
          }

          recorder.runGroups(precondition.precondition, buffers, patches);
          recorder.runGroups(precondition.start, buffers, patches, sweeps);
          for (let k = 0; k < sweeps; k++) {
            recorder.runGroups(iterate.sweep, buffers, patches, argumentOf(k));
          }
          recorder.runGroups(iterate.aim, buffers, patches, argumentOf(sweeps));
          recorder.runGroups(iterate.sweep, buffers, patches, argumentOf(0));
          recorder.runGroups(iterate.conclude, buffers, patches, argumentOf(1));

          if (colliderContact)
            recorder.run(colliderContact.keepForces, buffers, colliderContacts, argument);
          recorder.run(contact.pressContacts, buffers, vertices, argument);
          recorder.run(update.update, buffers, vertices, argument);
        }
      },

      async takeSweeps() {
        const { patches } = system.buffers;
        const reading = readBuffer(device, patches, 4);
        device.queue.writeBuffer(patches, 0, new Uint32Array(1));
        return new Uint32Array(await reading)[0];
      },
    };
  };
