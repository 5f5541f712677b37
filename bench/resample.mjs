/** Resamples every OBJ file under a folder, and measures the result. It needs no GPU. */
import * as engine from '../build/engine.js';
import { guardsPerVertex, leastAngle, meanDistance, meanEdge } from './evenness.mjs';
import { openFolder } from './folder.mjs';
import { loadWithoutGpu } from './load.mjs';

const { tabulate } = await openFolder('npm run resample -- DIR');

await tabulate(
  ['Vertices', 'Edge, mm', 'Distance/edge', 'Least angle', 'Guards/vertex', 'Crossings', 'CPU, s'],
  async (description, warn) => {
    let started;
    const report = (type, detail) => {
      if (type === 'warning') warn(detail);
      else if (detail.stage === 'resample') started ??= process.cpuUsage();
    };
    const { scene, pieces, shapes } = await loadWithoutGpu(description, report);
    const { user, system } = process.cpuUsage(started);
    const [{ mesh }] = pieces;
    const [before, after] = [mesh.original ?? mesh, mesh].map((each) =>
      engine.prepareCloth([{ mesh: each, transform: scene.pieces[0].transform }], [0, 0, 0]),
    );
    const change = (measure) => `${measure(before)} → ${measure(after)}`;
    const crossingsOf = (cloth) =>
      shapes.reduce(
        (sum, { surface }) => sum + engine.countCrossingsBetween(cloth, surface),
        engine.countIntersections(cloth),
      );
    const edge = meanEdge(after);
    return [
      change(({ positions }) => positions.length / 3),
      (1000 * edge).toFixed(1),
      (meanDistance(before, after) / edge).toFixed(3),
      change((cloth) => `${leastAngle(cloth).toFixed(0)}°`),
      change((cloth) => guardsPerVertex(cloth).toFixed(1)),
      change(crossingsOf),
      ((user + system) / 1e6).toFixed(1),
    ];
  },
);
