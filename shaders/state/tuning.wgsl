// The gaps that cloth keeps. Safety uses these only to list more guards and to pick their planes, so
// no value can break the promise. "Edge" stands for the median edge length of a piece.

/** Edges. The most that a collision step moves a vertex against its island. More widens the search; less takes more steps. */
const MAX_DISPLACEMENT = 0.5;
/** The most collision steps that `auto` takes: 16 m/s of contact at 10 mm edges. With fewer, fast cloth lags sooner. */
const MOST_AUTO_STEPS = 32.0;
/** m/s, at which cloth is taken out of the floor or a collider. Faster throws it. */
const LIFTING_SPEED = 0.5;

/** Edges. Layers with a smaller thickness are thin. Repulsion between vertices cannot keep a gap under this. */
const THIN = 0.7;
/** Thicknesses that the bounds allow for. With fewer, layers meet before they have guards; more lists needless ones. */
const BOUND_OVER_THICKNESS = 1.2;
/** Thicknesses within which thin layers keep their guards. With fewer, contacts are not seen coming. */
const WATCHED_OVER_THICKNESS = 1.5;
/** A guard's thickness over the least spacing of its corners. More puffs up folds; less leaves more to the hard phase. */
const THICKNESS_OVER_SPACING = 0.25;
/** The same between thin layers, over their gap. The solver's contacts keep the whole gap, and near 1 the two fight. */
const THICKNESS_OVER_REACH = 0.7;

/** Edges, at which cloth rests from a collider. More shows as floating; less leaves the phases no room. */
const STANDOFF = 0.1;
/** The most of the standoff that the phases keep in front of a collider guard. Near 1 they fight the solver's contacts. */
const MOST_COLLIDER_THICKNESS = 0.5;
/** The share of its separation that a collider guard gives up to cover more elements. Less makes more guards; more lifts cloth. */
const COLLIDER_GUARD_GIVE = 0.2;
/** A collider contact's stiffness over its point's m/h². With less, cloth sinks into the soft phase and trembles. */
const COLLIDER_STIFFNESS = 1000.0;
/** Edges: the most that a steady load presses into a collider. Less needs more sweeps. */
const DEEPEST = 0.008;
