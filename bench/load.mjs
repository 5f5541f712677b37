/** The part of a load that needs no GPU, for the commands that measure it. */
import { loadGeometry, readDescription } from '../build/engine.js';

const NEVER = new AbortController().signal;

/** The geometry of a description, as `createCloth` makes it, with `fit` as on the fastest device. `report` takes the load's events. */
export function loadWithoutGpu(description, report = () => {}) {
  const described = readDescription(description);
  for (const message of described.complaints) report('warning', { code: 'attribute', message });
  return loadGeometry(described, {
    signal: NEVER,
    report,
    speedometer: async () => Infinity,
    read: described.sources.read,
  });
}

/** The mesh that a file in metres comes to. */
export async function loadMesh(src, edgeLength, report) {
  const { pieces } = await loadWithoutGpu({ src, units: 'm', edgeLength }, report);
  return pieces[0].mesh;
}
