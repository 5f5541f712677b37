/**
 * The constants of contact on the CPU. `shaders/contact/tuning.wgsl` has those of the kernels. None
 * bears on the promise. "Travel" is how far cloth goes in a time step, in max displacements.
 */

export const BUDGET = {
  /** Collision steps for each unit of travel, and then some more. With fewer, cloth that speeds up lags until the counters show it. */
  growth: 1.25,
  spare: 0.5,
  /** Collision steps before any counters have come back. With fewer, a start that is not calm lags. */
  first: 4,
  /** Time steps that count as strained, after one that strained the soft phase. With fewer, a pile falls back on shortening. */
  wary: 12,
  /** A deflection counts as this much travel, for long steps. With less, layers that collide come close enough to need guards. */
  deflection: 1.6,
  /** Max displacements. Layers that are about to run deeper into one another take short steps. With more, they are squeezed together. */
  impact: 5,
  /** Long steps that a short one costs between thin layers, where it lists four times the guards. With less, a first blow slows a pile for long. */
  thinShortCost: 3,
  /** Max displacements by which a pin's or collider's move may grow in a time step. With more, a jump outruns the contacts. */
  jerk: 1,
  /** The share of the extra steps after a failure that is left a time step later. With less, a jam stutters. */
  backOffMemory: 0.85,
  /** A failure is forgotten once so few of them are left. With more, pleats fail again every few steps. */
  forgotten: 0.01,
  /** Until then, a long step has so many rounds of passes over the guards that fail. With fewer, pleats fall back on short steps. */
  lateRounds: 4,
};

export const LISTS = {
  /** Entries for each vertex before the first search. Less takes more searches to size the lists; more may not fit. */
  first: { pairs: 16, guards: 4, colliderGuards: 3 },
  /** Above this travel, cloth lists about so many pairs for each vertex. Less loses the step in which it starts to move. */
  moving: { travel: 0.1, pairs: 7 },
  /** What each pair that is no edge is expected to bring. Less loses the step in which layers land. */
  perNearPair: { guards: 0.35, contacts: 0.25 },
  /** Thin layers list this many times as much in short steps. Less loses the step in which a pin jerks them. */
  thinShort: 4,
  /** A list grows once it is this full. Later fills it before the counters come back. */
  growAt: 0.6,
  /** The room that a resized list gets, over its need. Under 1 / `growAt`, it would grow again at once; more takes memory. */
  headroom: 1.75,
  /** The same at the start, where only cloth that stands still has been searched. Less loses the first step. */
  firstHeadroom: 3,
  /** After so many calm time steps a list shrinks. Fewer shrinks it at the turning point of a swing. */
  calmSteps: 4,
  /** It has to have this much room for that. Near `headroom`, calm cloth resizes it all the time. */
  shrinkAt: 2,
  /** Entries under which a list does not shrink. Less makes small cloth resize all the time. */
  fewest: 512,
};

export const THICKNESS = {
  /** Gap floors, at least. Less leaves the phases no room above the floor. */
  least: 8,
  /** Median edges, at most. More lists so many pairs that the cloth crawls. */
  most: 3,
  /** m/s at which a gap grows. Layers part as fast as it does, so faster throws them. */
  growth: 0.1,
};

export const STALL = {
  /** Time steps in a row for which a pin or collider is stopped before a warning. Fewer warns of every snag. */
  stepsToWarn: 4,
  /** Free time steps after which a new stall is news. Fewer repeats the warning. */
  stepsToRecover: 20,
};

export const UNTANGLING = {
  /** Rounds of the search for nudges in a time step. More stalls the worker; fewer frees less. */
  rounds: 30,
  /** Median edges that those may move a vertex. More tears at the cloth around. */
  reach: 1,
  /** Median edges of withdrawal in a time step. With more, a ring cannot keep up with its spot. */
  withdrawal: 0.4,
  /** Gap floors to which freed cloth is taken. With less it touches again before the step has ended. */
  clearance: 8,
  /** Tries without a new low of faults, after which it rests. More keeps hopeless cloth slow; fewer gives up early. */
  patience: 24,
  /** Tries in which withdrawal and the search each have one turn. With fewer, they undo each other. */
  cycle: 12,
  /** Time steps between two moves of the rings, while nothing is pulled. Fewer costs read-backs; more pins tangles down. */
  stepsBetween: 10,
};

export const SKIN = {
  /** Rounds in which skin gives way in a time step. With fewer, a dent that makes another pinches the cloth. */
  dentRounds: 4,
  /** Radians that one move of a jump turns the cloth. With more, thin layers fail their guards and stay behind. */
  jumpTurn: 0.1,
};
