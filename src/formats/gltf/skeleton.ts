/** The nodes of a file, and the clips that animate them. */
import type { GLTF } from '@gltf-transform/core';
import { decompose, unit } from '../../geometry/matrix.ts';
import type { Channel, Clip, Track } from '../../mesh/clips.ts';
import { NODE_VALUES, tracksOf, type Skeleton } from '../../mesh/rig.ts';
import { quote } from '../reading.ts';
import type { AccessorOf } from './accessors.ts';
import { entry, fault } from './container.ts';
import type { NodeTree } from './nodes.ts';
import { valuesOf } from './pose.ts';

/** A rotation that is this near to unit length is played as it is written, as viewers play it. Any other is normalised. */
const ROUNDED = 1e-3;

export const accessorsOfClips = ({ animations = [] }: GLTF.IGLTF): number[] =>
  animations.flatMap(({ samplers }) => samplers.flatMap(({ input, output }) => [input, output]));

function valuesAtRest({ matrix, translation, rotation, scale }: GLTF.INode): number[] {
  if (!matrix) return [translation ?? [0, 0, 0], [...unit(rotation)], scale ?? [1, 1, 1]].flat();
  const parts = decompose(Float64Array.from(matrix));
  return [...parts.position, ...parts.rotation, ...parts.scale];
}

function readChannel(
  { input, output, interpolation = 'LINEAR' }: GLTF.IAnimationSampler,
  track: Track,
  label: string,
  accessorOf: AccessorOf,
): Channel {
  const keys = accessorOf(input).getCount();
  const times = valuesOf(accessorOf(input), 1, keys, `times of ${label}`);
  const size = accessorOf(output).getElementSize() === 1 ? 1 : track.size;
  const count = ((interpolation === 'CUBICSPLINE' ? 3 : 1) * keys * track.size) / size;
  const values = valuesOf(accessorOf(output), size, count, `keys of ${label}`);
  if (!['STEP', 'LINEAR', 'CUBICSPLINE'].includes(interpolation)) {
    throw fault(`has the unknown interpolation ${quote(interpolation)} in ${label}`);
  }
  if (keys === 0 || times.some((time, n) => !(time >= (times[n - 1] ?? -Infinity)))) {
    throw fault(`has no times, or times that go backwards, in ${label}`);
  }
  if (![times, values].every((all) => all.every(Number.isFinite))) {
    throw fault(`has a key that is not a number in ${label}`);
  }
  for (
    let at = 0;
    track.isRotation && interpolation !== 'CUBICSPLINE' && at < values.length;
    at += 4
  ) {
    const key = values.subarray(at, at + 4);
    if (Math.abs(Math.hypot(...key) - 1) > ROUNDED) key.set(unit(key));
  }
  return { ...track, interpolation, times, values };
}

/** `weights` are the tracks of each node's morph targets. */
export function readSkeleton(json: GLTF.IGLTF, tree: NodeTree, accessorOf: AccessorOf) {
  const defaults = tree.nodes.map(({ mesh = -1, weights }) => {
    const { primitives = [], weights: shared } = json.meshes?.[mesh] ?? {};
    const length = Math.max(0, ...primitives.map(({ targets = [] }) => targets.length));
    return Array.from({ length }, (_, t) => (weights ?? shared)?.[t] ?? 0);
  });
  let end = NODE_VALUES * tree.nodes.length;
  const weights = defaults.map(({ length: size }, node): Track => {
    return { node, at: (end += size) - size, size, isRotation: false };
  });

  const clips = (json.animations ?? []).map(({ name, channels: all, samplers }, n): Clip => {
    const label = `animation ${name ? quote(name) : n}`;
    const channels = all.flatMap(({ sampler, target: { node, path } }) => {
      // A target with no node is an extension's, which has its own warning.
      if (node === undefined) return [];
      const track = { ...tracksOf(node), weights: entry(weights, node, 'node') }[path];
      if (!track) throw fault(`animates the unknown property ${quote(path)} in ${label}`);
      const keys = entry(samplers, sampler, 'sampler');
      return track.size > 0 ? readChannel(keys, track, label, accessorOf) : [];
    });
    const duration = channels.reduce((most, { times }) => Math.max(most, times.at(-1)!), 0);
    return { name: name || String(n), duration, channels };
  });
  const skeleton: Skeleton = {
    nodes: tree.nodes.map(({ name, matrix }, n) => ({
      name: name || String(n),
      parent: tree.parents.get(n),
      matrix: matrix && Float64Array.from(matrix),
    })),
    order: tree.order,
    rest: Float64Array.from([...tree.nodes.flatMap(valuesAtRest), ...defaults.flat()]),
    clips,
  };
  return { skeleton, weights };
}
