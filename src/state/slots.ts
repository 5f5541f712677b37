import * as gpu from '../generated/shaders.ts';
import { checkSize } from '../gpu/memory.ts';
import type { Cloth } from '../mesh/cloth.ts';
import { ClothError } from '../scene/errors.ts';
import { panelsOf, type Settings } from '../scene/scene.ts';

/** How many of each thing a cloth's buffers have room for. */
export interface Slots {
  /** The vertices beyond those loaded. */
  spare: number;
  vertices: number;
  triangles: number;
  edges: number;
  /** Those of the borders included. */
  hinges: number;
  links: number;
  stencils: number;
  contacts: number;
  colliderContacts: number;
  /** The vertices for which pins can have places of their own. */
  places: number;
}

export interface Needs {
  spare: number;
  contacts: number;
  hasColliders: boolean;
  hasPlaces?: boolean;
}

const FEWEST_CONTACTS = 256;
/** Where those places start in the buffer of the pins. */
export const PLACES = gpu.PINS * gpu.PinLayout.size;

/** How many things a mesh has as it is loaded. */
type Counts = Pick<Slots, 'vertices' | 'triangles' | 'edges' | 'hinges'>;

export const countsOf = ({ positions, indices, topology }: Cloth): Counts => ({
  vertices: positions.length / 3,
  triangles: indices.length / 3,
  edges: topology.edges.length / 2,
  hinges: topology.hinges.length / 4 + topology.borderCount,
});

/** A split adds a vertex, and at most two triangles, three edges and three hinges. */
export function slotsFor(
  loaded: Counts,
  { spare, contacts, hasColliders, hasPlaces }: Needs,
): Slots {
  const vertices = loaded.vertices + spare;
  const triangles = loaded.triangles + 2 * spare;
  const edges = loaded.edges + 3 * spare;
  const hinges = loaded.hinges + 3 * spare;
  const colliderContacts = gpu.SLOTS_PER_VERTEX * vertices + gpu.SLOTS_PER_TRIANGLE * triangles;
  return {
    ...{ spare, vertices, triangles, edges, hinges },
    links: 2 * edges + 3 * triangles,
    stencils: 4 * hinges,
    contacts: Math.max(contacts, Math.ceil(vertices / 8), FEWEST_CONTACTS),
    colliderContacts: hasColliders ? colliderContacts : 0,
    places: hasPlaces ? loaded.vertices : 1,
  };
}

/** Only a rebuild needs this buffer, so a cloth that has no spare slots borrows it for each. */
export const sidesSize = ({ triangles }: Slots) => 3 * triangles * gpu.SideLayout.size;

/** The bytes of the buffers of `shaders/state`. */
export const sizesOf = (slots: Slots) => ({
  vertices: slots.vertices * gpu.VertexLayout.size,
  links: slots.links * 4,
  triangles: slots.triangles * gpu.TriangleLayout.size,
  sides: slots.spare > 0 ? sidesSize(slots) : 0,
  hinges: slots.hinges * gpu.HingeLayout.size,
  stencils: slots.stencils * gpu.AcrossLayout.size,
  marks: slots.vertices * gpu.MarkLayout.size,
  order: slots.vertices * gpu.RankLayout.size,
  chains: slots.vertices * 4,
  motions: slots.vertices * gpu.MotionLayout.size,
  positions: slots.vertices * 16,
  pins: PLACES + slots.places * 16,
  contacts: slots.contacts * gpu.ContactLayout.size,
  touches: slots.vertices * gpu.TouchesLayout.size,
  colliderContacts: slots.colliderContacts * gpu.ColliderContactLayout.size,
});

/** No kernel has more threads than the mesh has hinges, or vertices, and one dispatch has at most this many. */
export const mostThreadsOn = ({ limits }: GPUDevice): number =>
  limits.maxComputeWorkgroupsPerDimension * gpu.WORKGROUP;

export const threadsOf = ({ vertices, hinges }: Slots): number => Math.max(vertices, hinges);

/** Throws if the device cannot hold or step that much. */
export function checkRoom(device: GPUDevice, slots: Slots): void {
  for (const [name, size] of Object.entries(sizesOf(slots))) {
    const label = name.replace(/[A-Z]/, (capital) => ` ${capital.toLowerCase()}`);
    checkSize(label, size, device.limits.maxStorageBufferBindingSize);
  }
  if (threadsOf(slots) <= mostThreadsOn(device)) return;
  throw new ClothError(
    'too-large',
    `The cloth has ${slots.edges} edges, and this GPU steps ${mostThreadsOn(device)} at most. ` +
      'Use a longer edge-length.',
  );
}

/** The least that so many `triangles` can need. */
function leastSlotsFor(triangles: number, hasColliders: boolean): Slots {
  const edges = Math.ceil(1.5 * triangles);
  const loaded = { vertices: Math.floor(triangles / 2), triangles, edges, hinges: edges };
  return slotsFor(loaded, { spare: 0, contacts: 0, hasColliders });
}

/** `checkRoom`, before a mesh has been prepared. */
export const checkRoomFor = (device: GPUDevice, triangles: number, hasColliders: boolean): void =>
  checkRoom(device, leastSlotsFor(triangles, hasColliders));

/** No sheet of more vertices passes that. Every need grows in proportion to the mesh. */
export function mostVerticesOn(device: GPUDevice, hasColliders: boolean): number {
  const slots = leastSlotsFor(2 ** 20, hasColliders);
  const bytes = Math.max(...Object.values(sizesOf(slots)));
  const times = [
    device.limits.maxStorageBufferBindingSize / bytes,
    mostThreadsOn(device) / threadsOf(slots),
  ];
  return Math.floor(Math.min(...times) * slots.vertices);
}

/** Throws if a scene has more pieces, colliders or pins than the shaders' tables hold. */
export function checkCounts({ pieces, colliders }: Pick<Settings, 'pieces' | 'colliders'>): void {
  const pins = pieces.flatMap((piece) => piece.pins);
  for (const [name, { length }, most, advice] of [
    ['pieces', pieces, gpu.PIECES, ''],
    ['pieces and panels', pieces.flatMap(panelsOf), gpu.PIECES, ' One panel may have many names.'],
    ['colliders', colliders, gpu.COLLIDERS, ' One mesh may have many parts.'],
    ['pins', pins, gpu.PINS, ' One pin may hold many vertices.'],
  ] as const) {
    if (length <= most) continue;
    throw new ClothError('too-large', `A scene holds ${most} ${name}, not ${length}.${advice}`);
  }
}
