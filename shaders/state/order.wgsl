// An order of the vertex slots in which every aligned run of 2ⁿ is compact at rest. The search tree
// and the solver's patches are such runs. A poor order costs time, and never a pair.

struct Rank {
  /** The slot that comes at this place, and the place at which this slot comes. */
  vertex: u32,
  place: u32,
}

@group(0) @binding(27) var<storage, read> order: array<Rank>;
