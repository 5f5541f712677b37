/** The engine without a DOM, for the commands in `bench`. It is not a public API. */
export { loadGeometry } from '../workers/load.ts';
export { meshShape, solidShape } from './colliders/shape.ts';
export { length as parseLength } from './element/values.ts';
export { parseObj } from './formats/obj.ts';
export { requestDevice } from './gpu/device.ts';
export { Profiler } from './gpu/profiler.ts';
export { prepareCloth } from './mesh/cloth.ts';
export { countCrossingsBetween, countIntersections } from './mesh/intersections.ts';
export { pointToTriangle } from './mesh/proximity.ts';
export { makeSheet } from './mesh/sheet.ts';
export { boxAround, cornersOf, surfaceArea, triangleArea } from './mesh/surface.ts';
export { buildTopology } from './mesh/topology.ts';
export { TriangleTree } from './mesh/triangle-tree.ts';
export { inMetres, unitOf } from './mesh/units.ts';
export { resamplePieces } from './resample/pieces.ts';
export { FABRICS } from './scene/fabrics.ts';
export { COLLIDER_FRICTION, DEFAULT_SETTINGS, IDENTITY, METRES_PER_UNIT } from './scene/scene.ts';
export { Simulation } from './simulation.ts';
