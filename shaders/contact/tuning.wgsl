// The constants of contact. Each decides how far the cloth gets and how it looks, and none bears on the
// promise. "Edges" are median edge lengths, and "steps" are max displacements. `state/tuning.wgsl` has the gaps.

// Coupling

/** A time step follows its target for this many steps, or at this many m/s, whichever is more. Far more overflows f32. */
const FARTHEST_TARGET = 1000.0;
const FASTEST_TARGET = 100.0;
/** Steps. A pin that was held back and ends farther behind has been stopped. Less warns of every snag. */
const STOPPED = 0.05;

// Planning

/** Steps. A shorter move counts as arrived. More leaves lag; less spends collision steps on rounding. */
const ARRIVED = 0.002;
/** Time steps ahead that the budget sees the floor coming. Counters come back about this late, so fewer makes a landing lag. */
const LOOKAHEAD = 8.0;
/** The least radius of a ball, over its vertex's spacing. More widens every search; less lets nothing push cloth at rest. */
const LEAST_RADIUS = 0.25;
/** A ball's radius over the proposal's distance from the anchor. At 1 the phases cannot deflect a vertex. */
const RADIUS_ROOM = 1.1;
/** The least radius in a long step, over the spacing and over a set thickness. More lists more; less leaves a first blow to the last resort. */
const LEAST_LONG_RADIUS = 0.2;
const THIN_LONG_RADIUS = 0.5;
/** A long step's ball grows by this many times its vertex's recent deflection. Less leaves it to the last resort; more widens the search. */
const DEFLECTION_ROOM = 2.0;
/** The share of a deflection that is remembered a time step later. Less shrinks a ball between two blows. */
const DEFLECTION_MEMORY = 0.7;

// Repulsion and guards

/** R over the pair's local bound at rest. At 1 resting layers need guards; more makes piles puffier. */
const REPULSION_OVER_BOUND = 1.13;
/** The most that R is of the pair's rest distance. Near 1 cloth at rest pushes on itself. */
const REPULSION_OVER_REST = 0.8;
/** Separate parts that are loaded this share of R apart get all of it. With less, a garment's layers spring apart. */
const LAID_ON = 0.75;
/** The reach of the solver's contacts over R. At 1 the soft phase has to carry the weight of a pile. */
const REACH_OVER_REPULSION = 1.125;
/** The most that a guard's thickness is of its separation at rest. Near 1 cloth at rest pushes on itself. */
const THICKNESS_OVER_REST = 0.5;
/** The share of its full thickness that a guard between layers gets all the same. Less needs the hard phase; more opens pleats. */
const LEAST_THICKNESS = 0.4;
/** Until then it asks for this many times its separation. Less takes longer; more counts as squeezed. */
const EASING = 1.7;
/** And for no more than this many times the move of one layer on the other. Less needs the last resort; more stirs cloth at rest. */
const THICKNESS_OVER_MOVE = 8.0;
/** The least cosine between such a guard's normal and the cloth's. With less, slivers push on their neighbours. */
const LAYERED = 0.5;
/** Shares of R, and of a thin guard's thickness, under which a collider stops pressing. Less crushes; more stalls it early. */
const CROWDED = 0.9;
const CROWDED_THIN = 0.5;
/** The least of the standoff that the phases keep in front of a collider guard. Less lets cloth sink to the gap floor. */
const LEAST_COLLIDER_THICKNESS = 0.3;

// The soft phase

/** w: the most radii by which one constraint may shift its vertices. Less gives way under load; far more overflows the sums. */
const PENALTY_WEIGHT = 4.0;
/** Relatively this near to its target, a constraint starts to take a share of the mass. Less makes resting cloth tremble. */
const SHARE_RAMP = 0.05;
/** Thicknesses within which a guard stays on the shortlist. Fewer misses guards that come into play; more is slower. */
const NEARLY_IN_PLAY = 1.5;
/** The shares of their thickness to which the last passes bring guards and collider guards back. Less needs more hard phases. */
const URGENT = 0.6;
const URGENT_AT_COLLIDER = 0.85;

// Review and shortening

/** The share of its thickness under which a guard calls for the hard phase. More calls it needlessly; less lets layers jam. */
const SQUEEZED = 0.25;
/** The same for a collider guard, whose collider is then held back. Less crushes cloth; more stalls colliders. */
const CRUSHED = 0.5;
/** The share under which either calls for every phase in later time steps. Less lets a failure come unannounced, as lag. */
const STRAINED = 0.55;
/** Shortening goes to the safe fraction up to this examination, and then to nothing. Later leaves more to the last resort. */
const LAST_GENTLE_EXAMINATION = 3u;

// The hard phase

/** μ, over the product of a constraint's mass, ε and radius. More holds cloth short of its wish; less stalls the line search. */
const BARRIER_WEIGHT = 0.1;
/** A repelled pair's ε over R. Its slack is 0 that far inside R. Less locks pairs that are pressed together. */
const PAIR_EPSILON = 0.3;
/** The stiffness, over the mass, of the penalty on a constraint that is violated already. Less leaves it violated. */
const VIOLATION_STIFFNESS = 8.0;
/** It is this much stiffer where a collider has moved over the vertex's anchor. Less holds colliders back more often. */
const OVERRUN = 16.0;
/** The share of a slack that one iteration may use up. At 1 the next iteration divides by zero; less needs more iterations. */
const LINE_SEARCH_SHARE = 0.8;

// The solver's contacts

/** The share of a list that is too short which is drawn for. Near 1 it overflows by chance, and runs differ. */
const LOTTERY_SHARE = 0.75;
/** Reaches within which a pair is listed, since forces may close the gap. Less lets layers hit; more fills the slots. */
const NEARLY = 1.1;
/** Cosines over which two vertices come to count as face to face: between their normals, and from those to the way between them. */
const PARALLEL = vec2f(0.8, 0.92);
const OPPOSITE = vec2f(0.55, 0.7);
/** The least gap of layers that are face to face, over R. Under 1, repulsion makes them bumpy; more is puffier. */
const GAP_OVER_REPULSION = 1.02;
/** Like NEARLY, for thin layers. Their gap closes sooner, but at 2 the layer after next would take slots. */
const NEARLY_THIN = 1.6;
/** Reaches under which any two edges that cross get a whole contact. Under 0.7 folds rest on the soft phase, and creep; near 1 layers catch. */
const PRESSED = 0.8;
/** Reaches a time step, over which thin layers lose the extra contacts that they have at rest. With less, folds tremble; with more, layers catch. */
const SLIDING = vec2f(0.3, 0.6);
/** Standoffs a time step, by which cloth that is too near a collider is pushed out. More throws it. */
const CREEP = 0.1;
/** Once the cloth is clear, that is at most this share of its speed on the collider. The push adds energy, so with more a drape never rests. */
const CREEP_OVER_SLIP = 0.05;
/** The least cosine between its old and new normals at which a collider contact keeps its forces. More loses friction on curves. */
const SAME_PLANE = 0.7;
/** Standoffs by which cloth has to coast clear of a plane to lose its forces on it. With less, cloth at rest loses its grip. */
const PARTED = 1.0;
/** A vertex looks along its path for this many steps, in this many hops. With fewer, fast cloth meets a collider unprepared. */
const FARTHEST_LOOK = 32.0;
const HOPS = 3u;
/** The share of the standoff at which edges and faces rest. At 1 they take load from the vertices on a flat surface. */
const BETWEEN_VERTICES = 0.8;
/** Steps. Edges and faces look this far for a ridge. More is slower. */
const FARTHEST_RIDGE = 2.0;

// Colliders that have been stopped

/** Gap floors that one tries in a time step. More shoots the cloth out sideways; less is slow to notice a free way. */
const GENTLE_PUSH = 5.0;
/** After that, it tries this many times what it last achieved. At 1 it never catches up. */
const SPEED_UP = 3.0;

// Colliders that deform

/** Standoffs beside its path within which cloth looks for skin. Less lets a pull take it in unprepared; more is slower. */
const SKIN_LOOK = 3.0;
/** The least cosine between a second plane and its face. With less, cloth catches on the edges of flat skin. */
const FACING_SKIN = 0.7;
/** Cosines over which two walls come to count as facing one another. With more, a wedge shoots cloth out; with less, it sinks into creases. */
const OPPOSED_SKIN = vec2f(0.1, 0.6);
/** Spacings, or thicknesses, that two walls leave for a second layer. With less, they crush the layers together. */
const LAYER_ROOM = 1.0;
/** Standoffs. Skin that would come within the first of the cloth gives way to the second. Near 1, resting cloth dents it. */
const DENT_CLEARANCE = vec2f(0.1, 0.3);
/** The most planes that are tried before skin gives way. With fewer, cloth that slides by dents it. */
const DENT_PLANES = 8u;
/** The share of a dent that is left a time step later. With less, skin throws the cloth as it springs back. */
const DENT_MEMORY = 0.7;
/** Gives within which a piece with no pins counts as worn. With less, a jump leaves an outer layer behind. */
const WORN_WITHIN = 2.0;
