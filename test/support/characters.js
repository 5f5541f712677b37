/** Small animated files for the tests. */
import { makeBox } from '../../src/mesh/solids.ts';
import { Gltf } from '../formats/files.js';
import { pointsOf } from './meshes.js';

const TYPES = { translation: 'VEC3', rotation: 'VEC4', scale: 'VEC3', weights: 'SCALAR' };

/** The quaternion of so many degrees about an axis. */
export function turn(axis, degrees) {
  const half = (degrees * Math.PI) / 360;
  return [0, 0, 0, Math.cos(half)].with('xyz'.indexOf(axis), Math.sin(half));
}

/** Each clip has channels, as [node, path, times, values, interpolation]. */
export function withClips(file, clips) {
  const animations = Object.entries(clips).map(([name, channels]) => ({
    name,
    channels: channels.map(([node, path], sampler) => ({ sampler, target: { node, path } })),
    samplers: channels.map(([, path, times, values, interpolation]) => ({
      input: file.accessor('SCALAR', times, { min: [times[0]], max: [times.at(-1)] }),
      output: file.accessor(TYPES[path], values.flat()),
      interpolation,
    })),
  }));
  return animations.length > 0 ? file.with({ animations }) : file;
}

/** The numbers of the nodes of `slabs`. */
export const [ROOT, LOWER, UPPER, BODY] = [0, 1, 2, 3];

/**
 * Two closed slabs, 40 × 20 × 40 cm, in one skinned mesh. The top of the lower is at y = 0, and the upper starts
 * at y = 0.3. Each has its own joint and material. One morph target raises the lower's top by 10 cm.
 */
export function slabs(clips = {}) {
  const file = new Gltf();
  const { positions, indices } = makeBox([0.4, 0.2, 0.4]);
  const primitives = [-0.1, 0.4].map((height, n) => {
    const points = pointsOf(positions).map(([x, y, z]) => [x, y + height, z]);
    const bounds = { min: [-0.2, height - 0.1, -0.2], max: [0.2, height + 0.1, 0.2] };
    const raised = points.flatMap(([, y]) => [0, n === 0 && y > -0.1 ? 0.1 : 0, 0]);
    return {
      attributes: {
        POSITION: file.accessor('VEC3', points.flat(), bounds),
        JOINTS_0: file.accessor('VEC4', Uint8Array.from(points.flatMap(() => [n, 0, 0, 0]))),
        WEIGHTS_0: file.accessor(
          'VEC4',
          points.flatMap(() => [1, 0, 0, 0]),
        ),
      },
      targets: [{ POSITION: file.accessor('VEC3', raised) }],
      indices: file.accessor('SCALAR', indices),
      material: n,
    };
  });
  file.with({
    meshes: [{ primitives }],
    materials: [{ name: 'Under' }, { name: 'Over' }],
    nodes: [
      { name: 'Root', children: [LOWER, UPPER] },
      { name: 'Lower' },
      { name: 'Upper' },
      { name: 'Body', mesh: 0, skin: 0 },
    ],
    skins: [{ joints: [LOWER, UPPER] }],
    scenes: [{ nodes: [ROOT, BODY] }],
    scene: 0,
  });
  return withClips(file, clips);
}
