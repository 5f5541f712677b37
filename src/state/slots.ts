import * as gpu from '../generated/shaders.ts';
import type { Cloth } from '../mesh/cloth.ts';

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
}

export interface Needs {
  spare: number;
  contacts: number;
  hasColliders: boolean;
}

const FEWEST_CONTACTS = 256;

/** A split adds a vertex, and at most two triangles, three edges and three hinges. */
export function slotsFor(cloth: Cloth, { spare, contacts, hasColliders }: Needs): Slots {
  const vertices = cloth.positions.length / 3 + spare;
  const triangles = cloth.indices.length / 3 + 2 * spare;
  const edges = cloth.topology.edges.length / 2 + 3 * spare;
  const hinges = cloth.topology.hinges.length / 4 + cloth.topology.borderCount + 3 * spare;
  const colliderContacts = gpu.SLOTS_PER_VERTEX * vertices + gpu.SLOTS_PER_TRIANGLE * triangles;
  return {
    ...{ spare, vertices, triangles, edges, hinges },
    links: 2 * edges + 3 * triangles,
    stencils: 4 * hinges,
    contacts: Math.max(contacts, Math.ceil(vertices / 8), FEWEST_CONTACTS),
    colliderContacts: hasColliders ? colliderContacts : 0,
  };
}
