// The solver's constants. None bears on the promise. `npm run validate` shows what a change does to the motion.

// The cloth

/**
 * The share of its stiffness that a thread has in compression. Real cloth buckles there, in folds finer than the
 * mesh. With more, triangles lock against one another and stand like paper. With less, cloth shrinks in a pile.
 */
const COMPRESSION = 0.1;
/** Radians by which flat cloth is taken to be uneven. With less, it stands like a board for longer; more ripples it. */
const IMPERFECTION = 1e-3;
/** The least share of its stiffness by which a thread resists turning. Less is under the rounding of its blocks. */
const LEAST_ACROSS = 2e-7;
/** An edge stiffens over this last share of the strain that its stretch limit allows. Less needs more sweeps. */
const LIMIT_RAMP = 0.25;
/**
 * The share of its stiffness by which a hinge ties its ends together in H. With less, rounding tilts a stiff
 * hinge's forces into a plane where nothing resists them. More slows stiff cloth.
 */
const SIDEWAYS = 1e-5;
/**
 * A hinge is limp under this share of its triangles' m/h². Its tie then stands in for its blocks, and a sweep has
 * half as many neighbours to visit. More makes stiff cloth sluggish, and less makes a sweep slower.
 */
const LIMP = 0.2;

// The solve

/** A patch that moves as one tears at its rim, and so seems stiffer by this factor. Either way, another needs more sweeps. */
const PATCH_WEIGHT = 1.5;
/** m/s², over the allowed sweeps. A solve stops under this residual. More makes slow motion stall; less spends sweeps at rest. */
const TOLERANCE = 0.01;

// Contacts

/** A contact's full stiffness, over the pair's m/h². Less lets a pile sink into the soft phase; more needs more sweeps. */
const CONTACT_STIFFNESS = 200.0;
/** The share of its reach over which a contact stiffens. With less, light contacts flicker. */
const CONTACT_RAMP = 0.1;
/** Stretch stiffnesses, up to which a contact stiffens with its load. Less gives way to tension; more chatters. */
const FIRMEST = 4.0;
/** The latest step's share in a remembered load. More makes the stiffness swing from step to step. */
const LOAD_RATE = 0.5;
/** The stiffness of static friction, over the vertex's m/h². Less lets resting cloth shift; more needs more sweeps. */
const STICK_STIFFNESS = 10.0;

// The floor and colliders

/** The floor's stiffness over the vertex's m/h². Its own weight presses it in by g h² / 1000, a micrometre, and with less by more. */
const FLOOR_STIFFNESS = 1000.0;
/** The vertex's weights by which the floor's preload may grow in a step. With more, a blow bounces. */
const PRELOAD_GROWTH = 2.0;
/** Radians. The floor's slope under a vertex that carries others. At 0 an upright sheet stands for ever; more makes piles slide. */
const FLOOR_ROUGHNESS = 0.02;
/** Edges: the most that static friction on a collider gives. Less needs more sweeps. */
const LONGEST_STICK = 0.025;
/** A lone Newton iteration's share in a remembered push. At 1, light collider contacts flicker and lose their friction. */
const PUSH_RATE = 0.5;

/** 1/m. The change of curvature past which cloth that has a `crease` slips. With less it goes limp; with more, coarse cloth keeps no fold. */
const GRIP = 6.0;

/** The stiffness of a pin at the end of its slack, over the vertex's m/h². With less, a heavy garment pulls it farther. */
const SLACK_STIFFNESS = 300.0;

/** m/s, at which a seam's sides move towards one another. Faster crumples the panels. */
const SEWING_SPEED = 1.0;
/** Median edges from their middle at which stitched vertices stop. With less they fight repulsion; with more the join moves them far. */
const STITCH_RADIUS = 0.4;
/** A stitch's stiffness over the fabric's, and over its vertex's m/h². With less, a tight garment stays open; more strains one that cannot close. */
const STITCH_STIFFNESS = vec2f(0.15, 30);
/** The share of its last move that a stitch is expected to make again. With less, closed seams hold up the open ones; with more, a garment drifts off. */
const STITCH_DRIFT = 0.94;
/** Median edges from their middle, over which stitched vertices turn from one another to their meeting place. With less, one that is out of reach keeps them apart. */
const GUIDED_BEYOND = vec2f(1, 3);
