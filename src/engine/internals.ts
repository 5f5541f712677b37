/** The engine with its internals, for the commands in `bench` and the tests. It is not a public API. */
export { implicitSolver } from '../dynamics/implicit-solver.ts';
export { parseObj } from '../formats/obj.ts';
export { readMeshes } from '../formats/read.ts';
export { countCrossingsBetween, countIntersections } from '../geometry/intersections.ts';
export { pointToTriangle } from '../geometry/proximity.ts';
export {
  boxAround,
  cornersOf,
  joinSurfaces,
  surfaceArea,
  triangleArea,
} from '../geometry/surface.ts';
export { mapPoints } from '../geometry/pose.ts';
export { addScaled, areaNormal, normalize, pointAt } from '../geometry/vector.ts';
export { atOnce } from '../geometry/work.ts';
export { clean } from '../mesh/clean.ts';
export { findMates, next } from '../mesh/half-edges.ts';
export { TriangleTree } from '../geometry/triangle-tree.ts';
export { requestDevice } from '../gpu/device.ts';
export { Profiler } from '../gpu/profiler.ts';
export { prepareCloth } from '../mesh/cloth.ts';
export { buildTopology, labelParts } from '../mesh/topology.ts';
export { FABRICS } from '../scene/fabrics.ts';
export { DEFAULT_SETTINGS, IDENTITY, METRES_PER_UNIT } from '../scene/scene.ts';
export { length as parseLength } from '../scene/values.ts';
export { readDescription } from './description.ts';
export { createCloth } from './index.ts';
export { loadGeometry } from './load.ts';
export { CleanMesh } from './memory-sources.ts';
export { RunningCloth } from './running-cloth.ts';
export { posedSurface } from '../mesh/rig.ts';
