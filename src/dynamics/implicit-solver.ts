import * as gpu from '../generated/shaders.ts';
import { joined } from '../gpu/joined.ts';
import { kernelsOf, type Compilable, type Kernel } from '../gpu/kernel.ts';
import { readBuffer } from '../gpu/memory.ts';
import type { Features, Needed } from '../gpu/needs.ts';
import { offsetOf } from '../gpu/struct.ts';
import { isOpen } from '../mesh/seams.ts';
import { hasCrease, hasSlack } from '../scene/scene.ts';
import type { Slots } from '../state/slots.ts';
import { effortFor, type Effort } from './effort.ts';
import type { SolverFactory } from './solver.ts';
import { packStitches } from './stitches.ts';

/** A device in compatibility mode may have smaller workgroups. */
const patchSizeOn = ({ limits }: GPUDevice) =>
  limits.maxComputeInvocationsPerWorkgroup < gpu.LARGEST_PATCH ||
  limits.maxComputeWorkgroupSizeX < gpu.LARGEST_PATCH
    ? gpu.LARGEST_PATCH / 2
    : gpu.LARGEST_PATCH;

function kernelsOn(device: GPUDevice) {
  const constants = { patchSize: patchSizeOn(device) };
  return {
    predict: kernelsOf(device, gpu.dynamicsPredictShader),
    elements: kernelsOf(device, gpu.dynamicsElementsShader),
    contact: kernelsOf(device, gpu.dynamicsContactShader),
    colliderContact: kernelsOf(device, gpu.dynamicsColliderContactShader),
    assemble: kernelsOf(device, gpu.dynamicsAssembleShader),
    precondition: kernelsOf(device, gpu.dynamicsPreconditionShader, constants),
    iterate: kernelsOf(device, gpu.dynamicsIterateShader, constants),
    update: kernelsOf(device, gpu.dynamicsUpdateShader),
    crease: kernelsOf(device, gpu.dynamicsCreaseShader),
    slack: kernelsOf(device, gpu.dynamicsSlackShader),
    stitches: kernelsOf(device, gpu.dynamicsStitchesShader),
  };
}

export function solverNeeds(device: GPUDevice, features: Features): Needed {
  const { colliderContact, crease, slack, stitches, ...rest } = kernelsOn(device);
  const shaders = [
    ...Object.values(rest),
    features.hasColliders ? colliderContact : {},
    features.creases ? crease : {},
    features.hasSlack ? slack : {},
    features.sews ? stitches : {},
  ];
  return { always: shaders.flatMap<Compilable>(Object.values) };
}

const sizesOf = (slots: Slots, patches: number) => ({
  histories: slots.vertices * gpu.HistoryLayout.size,
  lastForces: slots.contacts * gpu.ContactForceLayout.size,
  bends: slots.hinges * gpu.BendLayout.size,
  pulls: slots.hinges * gpu.PullLayout.size,
  blocks: slots.hinges * gpu.BlocksLayout.size,
  rows: slots.vertices * gpu.RowLayout.size,
  vectors: slots.vertices * gpu.VectorsLayout.size,
  exchange: 2 * slots.vertices * gpu.ExchangeLayout.size,
  patches: offsetOf(gpu.PatchesLayout, 'list') + patches * gpu.PatchLayout.size,
});

/** The `argument` of a sweep, which picks the halves that it reads and writes. */
const argumentOf = (sweep: number) => sweep && 2 - (sweep % 2);

/**
 * Backward Euler, by Newton's method and conjugate gradients. See `docs/dynamics.md`. A `fixed`
 * effort replaces the one that suits the cloth, so that experiments can have a converged motion.
 */
export const implicitSolver =
  (fixed?: Effort): SolverFactory =>
  (gpuCloth) => {
    const { device } = gpuCloth.memory;
    const {
      predict,
      elements,
      contact,
      colliderContact,
      assemble,
      precondition,
      iterate,
      update,
      crease,
      slack,
      stitches,
    } = kernelsOn(device);
    const patchCount = ({ vertices }: Slots) => Math.ceil(vertices / patchSizeOn(device));
    const system = gpuCloth.attach((slots) => sizesOf(slots, patchCount(slots)));
    const own = gpuCloth.cloth.pieces.some(isOpen) && {
      stitches: gpuCloth.memory.storage('stitches', packStitches(gpuCloth.cloth)),
    };
    const stitched = own && joined(() => [system.buffers, own]);

    return {
      step(recorder, settings, start, outlook) {
        const { buffers } = system;
        const { vertices, hinges, colliderContacts, places } = gpuCloth.slots;
        const onPatches = (kernel: Kernel<typeof buffers>, argument = 0) =>
          recorder.runGroups(
            kernel,
            buffers,
            patchCount(gpuCloth.slots),
            patchSizeOn(device),
            argument,
          );
        const { newtonIterations, sweeps } = fixed ?? effortFor(gpuCloth.cloth, settings, outlook);
        recorder.stage('dynamics');
        if (start) recorder.run(predict.restart, buffers, vertices, start === 'new' ? 1 : 0);
        if (hasCrease(settings)) recorder.run(crease.slip, buffers, hinges);
        recorder.run(predict.predict, buffers, vertices);
        for (let n = 1; n <= newtonIterations; n++) {
          const argument =
            (n === 1 ? gpu.FIRST_ITERATION : 0) | (n === newtonIterations ? gpu.LAST_ITERATION : 0);
          recorder.run(elements.measureHinges, buffers, hinges);
          recorder.run(elements.assembleHinges, buffers, hinges, argument);
          recorder.run(contact.measureContacts, buffers, vertices, argument);
          recorder.run(assemble.gatherPulls, buffers, vertices);
          recorder.run(assemble.assembleRows, buffers, vertices, argument);
          if (places > 0 && hasSlack(settings))
            recorder.run(slack.addSlack, buffers, vertices, argument);
          if (stitched) recorder.run(stitches.addStitches, stitched(), vertices);
          if (colliderContacts > 0) {
            recorder.run(colliderContact.addToRows, buffers, vertices, argument);
            recorder.run(colliderContact.addToHinges, buffers, hinges, argument);
          }

          onPatches(precondition.precondition);
          onPatches(precondition.start, sweeps);
          for (let k = 0; k < sweeps; k++) {
            onPatches(iterate.sweep, argumentOf(k));
          }
          onPatches(iterate.aim, argumentOf(sweeps));
          onPatches(iterate.sweep, argumentOf(0));
          onPatches(iterate.conclude, argumentOf(1));

          if (colliderContacts > 0)
            recorder.run(colliderContact.keepForces, buffers, hinges, argument);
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
