/** The constants of cutting and joining. "Edges" are the piece's edge lengths. */

/** An `auto` edge is the root of a pattern's area over this, which gives about 2,900 vertices. */
export const AUTO_EDGES = 50;
/** Edges. A shorter edge of a pattern gets no segment of its own. With less it makes slivers; with more, corners are cut. */
export const SHORTEST_SEGMENT = 0.15;
/** Edges that the inner points of a panel keep from its outline. Less makes thin triangles there, and more long ones. */
export const OUTLINE_CLEARANCE = 0.55;
/** Rounds in which the inner points move to the middle of their neighbours. Fewer leave an uneven rim, which needs guards. */
export const SMOOTHING_ROUNDS = 4;

/** Edges that panels start from one another and from a body. With less they start among guards. */
export const START_GAP = 0.5;
/** Edges by which a panel may be moved to get there. */
export const SHIFTS = [0.6, 1, 1.5, 2.2, 3, 4, 6, 8, 12];

/** A lapel has less than this share of the area of the panel that it lies on. With more, one part of a collar is laid on the next. */
export const LAPEL_SHARE = 0.4;

/** The least sine at which a seam faces up, as a shoulder's does. With less, a side seam may be led over the arm. */
export const SHOULDER = 0.5;
/** Metres that such a seam may be led above its place. With more, one that is placed under the head is led over it. */
export const HIGHEST_LIFT = 0.2;

/** The cosine of the turn that ends a seam of lines. With a sharper one, the corners of its two sides may miss one another. */
export const SEAM_CORNER = 0.8;
/** Edges by which a resampled border may stray from the file's. */
export const ON_BORDER = 0.1;

/** Edges from their middle within which vertices are joined. With more, a join stretches the cloth; with less, corners stay open. */
export const JOIN_REACH = 1.1;
/** Gap floors that a join keeps between primitives. With less, it leaves the certificate no room. */
export const JOIN_GAP = 3;
/** Edges from their middle at which other places are tried for vertices that cannot be joined there. */
export const JOIN_DETOURS = [0.2, 0.45];

/** UVs within this share of a unit of length are in that unit. More mistakes an atlas for one; less takes a drape's strain for its size. */
export const UV_UNIT_TOLERANCE = 0.05;
/** An island whose scale differs from the others' by more than this factor has one of its own. With less, elastic is taken for one. */
export const UV_ISLAND_SCALE = 1.3;
/** UVs are a pattern where the cloth is within this factor of them. With less, gathers lose their fullness. */
export const UV_MOST_STRAIN = 4;
/** What one join leaves open is drawn together again. With fewer, a seam that only needed its neighbours' help is given up. */
export const MOST_JOINS = 5;
