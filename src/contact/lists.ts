/** How much room the lists get. Counters come back late, so it has to be made before it is needed. */
import type { Slots } from '../state/slots.ts';

export interface Capacity {
  pairs: number;
  guards: number;
  fences: number;
}

/** Before any counters, nothing is known of the cloth. */
const FIRST_PER_VERTEX: Capacity = { pairs: 16, guards: 4, fences: 3 };
/** Cloth that goes more than so many strides in a time step lists about this many pairs for each vertex. */
const MOVING = { strides: 0.5, pairs: 7 };
/** Pairs show before what comes of them, so each that is no edge is expected to bring this much. */
const PER_NEAR_PAIR = { guards: 0.35, contacts: 0.25 };
/** A list grows once it is this full, and then to this much room. */
const GROW_AT = 0.6;
const HEADROOM = 2;
/** After so many time steps in which it was not moving, cloth gives back all but this much room. */
export const CALM_STEPS = 4;
const CALM_HEADROOM = 1.75;
const FEWEST = 512;

export const firstCapacity = ({ vertices }: Slots, list: keyof Capacity): number =>
  FIRST_PER_VERTEX[list] * vertices;

export const isMoving = (strides: number): boolean => strides > MOVING.strides;

/** What cloth will soon ask for, that has asked for `pairs` and is to go `strides`. */
export function expectedOf({ vertices, edges }: Slots, strides: number, pairs: number) {
  const expected = Math.max(pairs, isMoving(strides) ? MOVING.pairs * vertices : 0);
  const near = Math.max(expected - edges, 0);
  return {
    pairs: expected,
    guards: PER_NEAR_PAIR.guards * near,
    contacts: PER_NEAR_PAIR.contacts * near,
  };
}

/** The capacity for a list that is to hold `needed`, of `most` at most. It shrinks only if `calm`. */
export function capacityFor(now: number, needed: number, most: number, calm = false): number {
  if (needed > GROW_AT * now) return Math.max(now, Math.min(Math.ceil(HEADROOM * needed), most));
  const snug = Math.max(Math.ceil(CALM_HEADROOM * needed), FEWEST);
  return calm && now > HEADROOM * Math.max(needed, FEWEST) ? snug : now;
}
