/** What a time step is made of, and the kernels that those stages need. */
import { ColliderContacts } from '../contact/collider-contacts.ts';
import { Contact, type ContactOptions } from '../contact/contact.ts';
import { SkinContact } from '../contact/skin-contact.ts';
import { Untangler } from '../contact/untangler.ts';
import { implicitSolver, solverNeeds } from '../dynamics/implicit-solver.ts';
import type { SolverFactory } from '../dynamics/solver.ts';
import { compileAll } from '../gpu/kernel.ts';
import type { Needed } from '../gpu/needs.ts';
import { Remesher } from '../remesh/remesher.ts';
import { Safety } from '../safety/safety.ts';
import { hasCrease, hasSlack, type Settings } from '../scene/scene.ts';
import type { Colliders } from '../state/colliders.ts';
import { GpuCloth } from '../state/gpu-cloth.ts';
import { Bodies } from './bodies.ts';

export interface StageOptions extends ContactOptions {
  solver?: SolverFactory;
  /** The most vertices that splits may add. For tests. */
  mostSpare?: number;
}

export type Stages = ReturnType<typeof createStages>;

export function createStages(
  cloth: GpuCloth,
  colliders: Colliders,
  { solver = implicitSolver(), mostSpare, ...options }: StageOptions,
) {
  const safety = new Safety(cloth, colliders);
  const contact = new Contact(cloth, colliders, safety, options);
  const { workspace } = contact;
  const hasColliders = colliders.shapes.length > 0;
  return {
    colliderContacts: hasColliders ? new ColliderContacts(cloth, colliders, workspace) : undefined,
    bodies: new Bodies(cloth, colliders, safety, contact),
    solver: solver(cloth),
    untangler: new Untangler(cloth.memory, safety, workspace),
    contact,
    safety,
    remesher: new Remesher(cloth, safety, workspace, mostSpare),
  };
}

/**
 * Compiles in one wave the kernels that the steps of a scene run `always`, or those that they run `rarely`.
 * It only saves time, as a kernel that has been left out compiles when it is first run.
 */
export async function compileFor(
  device: GPUDevice,
  settings: Settings,
  when: keyof Needed,
  sews = false,
) {
  const features = {
    sews,
    hasColliders: settings.colliders.length > 0,
    hasSkin: settings.colliders.some(({ animation, pose }) => animation ?? pose),
    hasSlack: hasSlack(settings),
    hasThickness: settings.pieces.some(({ thickness }) => thickness !== 'auto'),
    remeshes: settings.remesh,
    creases: hasCrease(settings),
  };
  const stages = [Safety, Contact, { needs: solverNeeds }, ColliderContacts, SkinContact, Remesher];
  const kernels = stages.flatMap((stage) => stage.needs(device, features)[when] ?? []);
  // Those that load the cloth are first in the queue, since its picture needs no others.
  await Promise.all([GpuCloth.compile(device), compileAll(kernels)]);
}
