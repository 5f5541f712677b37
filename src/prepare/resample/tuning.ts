/**
 * The tuning of resampling, in the order of `docs/resampling.md`. `npm run resample` shows the effect
 * of a change. An "edge length" is the one that the piece asks for. A "size" is the length that is
 * wanted at one vertex, which is shorter in folds. A triangle's "quality" is 1 when it is equilateral
 * and 0 when it is flat. Angles are in radians.
 */

const radians = (degrees: number) => (degrees * Math.PI) / 180;

// Choosing the edge length.

/** The fewest triangles that `auto` gives. Higher makes a coarse file cost more. Lower drapes stiffly. */
export const AUTO_MIN_TRIANGLES = 2000;

/** The most triangles that `auto` gives. Higher slows every step. Lower loses a fine file's detail. */
export const AUTO_MAX_TRIANGLES = 200_000;

/**
 * The most that it makes of a garment with thickness, whose triangles were counted for a still picture.
 * More take longer to load and to run. Fewer lose its hems and collar.
 */
export const AUTO_MAX_SKIN_TRIANGLES = 20_000;
/** The same where the file's own triangles are drawn. More is slower. Fewer lose the folds. */
export const AUTO_MAX_CARRYING_TRIANGLES = 9_000;

/**
 * `auto` leaves a mesh alone only if no angle has a greater cosine. With a wider angle it resamples
 * meshes that were good enough, and with a narrower one it keeps slivers.
 */
export const EVEN_MESH_COSINE = Math.cos(radians(25));

/**
 * And only if at most this share of its half-edges is short enough to need guards. Higher keeps meshes
 * whose guards slow every step. Lower resamples meshes that were good enough.
 */
export const EVEN_MESH_SHORT_SHARE = 0.02;

/**
 * A result with under this share of the source's area is made again with half the edge length. Higher
 * overrules the length that was asked for more often. Lower lets pleats be smoothed away.
 */
export const MIN_AREA_SHARE = 0.6;

/** How often that may happen. Each time gives four times the triangles, and fewer lose fine pleats. */
export const MAX_HALVINGS = 4;

/**
 * It stops once the result has so many triangles more than the source. Higher can make the cloth far
 * slower than the file suggests. Lower stops before the pleats of a coarse file are back.
 */
export const MAX_EXTRA_TRIANGLES = 10_000;

// Finding the features.

/**
 * The difference in UV units above which an edge is a UV seam. Higher smears the texture over true
 * seams. Lower takes rounding for seams, which then constrain the mesh.
 */
export const UV_TOLERANCE = 1e-6;

/**
 * So many seam edges are always kept, however few faces the mesh has. Higher keeps the seams of UVs
 * that have an island for each face, and the mesh cannot coarsen. Lower drops a coarse mesh's layout.
 */
export const SEAMS_ALWAYS_KEPT = 500;

/**
 * The turn of a curve, or the angle defect of a tip, above which a vertex stays. Higher rounds corners
 * off. Lower fixes vertices all along a curved hem, whose edges then cannot be even.
 */
export const CORNER_ANGLE = radians(35);

/**
 * A smaller turn than that also stays, down to this, if the curve is straight on both sides. Higher
 * cuts the shallow corners of a polygon. Lower takes rounding along a straight border for corners.
 */
export const KINK_ANGLE = Math.PI / 180;

/**
 * How far it must be straight, in edge lengths. Higher cuts the corners between short sides. Lower
 * keeps every vertex of a coarsely divided curve.
 */
export const KINK_SPACING = 3;

/**
 * The least distance between corners along a curve, in edge lengths. Higher drops corners of small
 * details. Lower leaves short edges between them, which need guards.
 */
export const CORNER_SPACING = 0.6;

/**
 * An edge may be a crease if the cosine between its faces' normals is under this. With a wider angle,
 * creases are rounded off. With a narrower one, the facets of a coarse curved surface are kept.
 */
export const CREASE_COSINE = Math.cos(radians(44));

/**
 * A crease that turns by more than this counts as two. Higher lets a zigzag of noise add up to a long
 * crease. Lower cuts a curved crease into parts that are too short to keep.
 */
export const CREASE_BREAK_ANGLE = radians(50);

/**
 * The shortest crease that is kept, in edge lengths, and the shortest straight one, which is unlikely
 * to be a wrinkle. Higher loses short creases. Lower keeps wrinkles, and the slivers around them.
 */
export const MIN_CREASE_LENGTH = 5;
export const MIN_STRAIGHT_CREASE_LENGTH = 2;

/**
 * How near to another feature a crease may run, in edge lengths. Higher loses narrow pleats. Lower
 * leaves strips of thin triangles between the two.
 */
export const CREASE_CLEARANCE = 0.6;

/**
 * The slope at which that clearance grows from an end where the crease joins a feature. Higher drops
 * creases that leave it at a small angle. Lower keeps them, with a sliver in the angle.
 */
export const CREASE_CLEARANCE_SLOPE = 0.4;

// The sizing field.

/**
 * How far the middles of a vertex's edges may be from the source on average, in edge lengths. Higher
 * flattens folds. Lower spends more vertices on every curved part.
 */
export const MAX_SAG = 0.05;

/**
 * The least size in a fold, and the least between two features, in edge lengths. Higher loses tight
 * folds, and leaves slivers between close features. Lower adds vertices and short edges.
 */
export const MIN_SIZE_IN_FOLDS = 0.4;
export const MIN_SIZE = 0.2;

/**
 * The shortest edge between two features, in sizes, before the size there is lowered. Higher refines
 * around features that have room enough. Lower leaves thin triangles between them.
 */
export const MIN_FEATURE_GAP = 0.8;

/**
 * How much the size may grow over a unit of distance. Higher puts short edges beside long ones, which
 * need guards. Lower spreads the small triangles of a fold over the cloth around it.
 */
export const GRADATION = 0.15;

/**
 * The ratio by which a size may grow in one update. Higher loses a fold as soon as it is resolved.
 * Lower leaves small triangles where an early, rough mesh seemed to need them.
 */
export const MAX_SIZE_GROWTH = 1.15;

// Split, collapse, flip and relax.

/**
 * The rounds of each stage: reaching the right lengths, evening out, equalising and mending slivers.
 * More take longer, and fewer leave the mesh less even. The first and the last stop when they are done.
 */
export const MAX_ROUGH_ROUNDS = 60;
export const EVEN_ROUNDS = 9;
export const FINE_ROUNDS = 6;
export const MAX_MENDING_ROUNDS = 5;

/**
 * The first stage ends when a round edits fewer edges than this share of the vertices. Higher hands on
 * a mesh whose lengths are still wrong. Lower spends rounds on edits that undo one another.
 */
export const SETTLED_SHARE = 0.01;

/**
 * After more edits than this share of the vertices, the mesh is renumbered. Higher leaves neighbours
 * scattered in memory, which slows the passes. Lower spends more time on renumbering.
 */
export const COMPACTION_SHARE = 0.1;

/**
 * Edges are split above the first length and collapsed below the second, in sizes. A wider range leaves
 * uneven edges. In a narrower one, the halves of a split edge are collapsed again.
 */
export const SPLIT_LENGTH = 1.4;
export const COLLAPSE_LENGTH = 0.68;

/**
 * The longest edge that a collapse may leave, in sizes. Relaxing shortens it before the next split.
 * Higher makes edges that are split again. Lower refuses collapses, so short edges stay.
 */
export const MAX_LENGTH_AFTER_COLLAPSE = 1.6;

/**
 * The share by which the number of triangles may miss what the sizes ask for. Higher misses the edge
 * length. Lower keeps disturbing a mesh that is already even.
 */
export const COUNT_TOLERANCE = 0.02;

/**
 * The noise on an edge's priority when that number is corrected, and the least priority that is acted
 * on, in sizes. With less noise or a higher threshold, a lattice of equal edges is never corrected.
 * With more noise or a lower threshold, edges of the right length are edited before wrong ones.
 */
export const BALANCE_NOISE = 0.15;
export const MIN_BALANCE_PRIORITY = 0.1;

/**
 * The least share of a triangle's area that each half keeps when the new vertex is put on the source.
 * Higher leaves more vertices off the source. Lower makes slivers in folds.
 */
export const MIN_SPLIT_SHARE = 0.2;

/**
 * The least cosine between a triangle's normals before and after an edit. Higher refuses edits in
 * curved parts. Lower lets triangles fold over.
 */
export const MIN_NORMAL_COSINE = 0.3;

/**
 * A move may not lower a triangle's quality under this, unless one was worse before. Higher refuses
 * the collapses that coarsen a mesh. Lower makes slivers for later passes to remove.
 */
export const MIN_QUALITY = 0.15;
/**
 * A collapse may leave this share of a quality that is lower still. Among slivers, each collapse makes
 * some neighbour slightly worse, so at 1 none is ever coarsened. Lower lets them degenerate.
 */
export const COLLAPSE_QUALITY = 0.9;

/**
 * Under this quality, a triangle's largest neighbour gives its normal. Higher hides true folds. Lower
 * trusts normals that are mostly rounding, which then block edits.
 */
export const DEGENERATE_QUALITY = 1e-3;

/**
 * The least cosine between the two triangles that a flip makes, unless it was less before. Higher
 * refuses flips in curved parts. Lower makes ridges that the source does not have.
 */
export const MIN_FLIP_COSINE = 0.5;

/**
 * The ratio of the worse triangle's quality after a flip to that before, which the flip must exceed.
 * Higher refuses useful flips. Lower makes thin triangles, and at 1 or less mending can flip to and fro.
 */
export const FLIP_QUALITY = { forAngles: 0.9, forDegrees: 0.5, forSlivers: 1.05 };

/**
 * A flip is made for the degrees if the excess at its ends, less that at its wings, is over so many
 * triangles. At 2 a flip gains nothing and is undone by the next. Higher leaves irregular vertices.
 */
export const MIN_DEGREE_GAIN = 2.1;

/**
 * Under this quality, a triangle is flipped even if the result fits the source worse. Higher trades
 * more of the shape for angles. Lower leaves slivers in folds.
 */
export const SLIVER_QUALITY = 0.4;

/**
 * How much farther from the source a flip may take the middle of its edge, in sizes. Higher cuts across
 * folds. Lower refuses flips on any curved surface.
 */
export const MAX_FLIP_DEVIATION = 0.1;

/** The shortest move of relaxation, in sizes. Higher stops short of an even mesh. Lower takes longer. */
export const MIN_MOVE = 0.004;

/**
 * How much an equalising spring stiffens with the square of its strain. Higher neglects all but a
 * vertex's worst edge. Lower leaves a few short edges, which need guards.
 */
export const STIFFENING = 100;

// Mending slivers.

/**
 * A triangle is mended if an angle has a greater cosine. With a wider angle mending takes longer and
 * lifts more vertices off the source, and with a narrower one slivers stay.
 */
export const SLIVER_COSINE = Math.cos(radians(22));

/**
 * The longest edge that is collapsed to remove a sliver, and the longest that this may leave, in sizes.
 * No split follows, so higher leaves long edges. Lower leaves the sliver.
 */
export const MAX_SLIVER_BASE = 0.5;
export const MAX_LENGTH_AFTER_MENDING = 1.8;

/**
 * The steps that a sliver's vertex tries towards and away from each neighbour, in sizes. Longer ones
 * overshoot and are refused. Shorter ones gain little in a round.
 */
export const MENDING_STEPS = [0.2, 0.1, 0.05];

/**
 * How far from the source those steps may lead, in sizes. Higher changes the shape, and may meet another
 * layer. Lower leaves slivers in folds that are finer than the triangles.
 */
export const MAX_LIFT = 0.3;

// Finding and repairing the contacts that resampling has added.

/**
 * The gap that is kept, in edge lengths, which is a little over the simulation's gap floor. Higher
 * moves layers that were clear. Lower leaves pairs that the simulation takes for touching at load.
 */
export const GAP = 2.5e-3;

/**
 * The pairs that may be tested for one piece: so many, and so many more for each triangle. A clean mesh
 * needs 10 for each. Higher lets a crumpled mesh hold up the load. With fewer, a layered piece keeps its
 * own triangles.
 */
export const BASE_TESTS = 1e6;
export const TESTS_PER_TRIANGLE = 400;

/** What a push costs, in tests of a pair. It should match the time, or the limit above misjudges it. */
export const TESTS_PER_PUSH = 50;

/**
 * The rounds of pushing, and those in a row that may fail to lower the count of contacts. More take
 * longer on contacts that will not part. With fewer, the piece is made again more often.
 */
export const MAX_PUSH_ROUNDS = 40;
export const PUSH_PATIENCE = 10;

/**
 * How far pushes may take a vertex in all, as a share of its shortest edge. Higher spoils the triangles
 * and the rest shape. Lower leaves contacts, and the piece is made again.
 */
export const MAX_DRIFT = 0.35;

/** The longest push, in gaps. Higher can go through the next layer. Lower takes more rounds. */
export const MAX_PUSH = 32;

/** The ratio between the pushes that are tried. Higher overshoots. Lower tests more pairs. */
export const PUSH_GROWTH = 1.5;

/**
 * How much of the source is kept as it is around a contact that remains, in edge lengths, at each
 * further attempt. Wider keeps more uneven triangles. Narrower needs more attempts, and after the last
 * the piece keeps all its own triangles.
 */
export const FREEZE_MARGINS = [0.25, 0.5, 0.5, 1, 1, 2];
