/** Gives a node of an export its morph targets, and their weights in the file's one animation. */
import type { Accessor, Document, Node } from '@gltf-transform/core';
import { KHRMeshQuantization } from '@gltf-transform/extensions';
import type { Motion } from '../../mesh/drawn.ts';
import { morphsOf } from '../bake/morphs.ts';
import type { ExportMesh } from '../export-mesh.ts';

const ATTRIBUTES = ['POSITION', 'NORMAL'] as const;

/** `corners` has a corner of the `mesh` for each vertex of each of the node's primitives. */
export function animate(
  document: Document,
  node: Node,
  mesh: ExportMesh,
  motion: Motion,
  corners: readonly number[][],
): void {
  const fits = morphsOf(mesh, motion, corners.flat());
  const targets = ATTRIBUTES.flatMap((moved) =>
    fits[moved].components.map((each) => ({ moved, ...each })),
  );
  node.setExtras({ rmsError: fits.POSITION.rms, maxError: fits.POSITION.most });
  if (targets.length === 0) return;
  document.createExtension(KHRMeshQuantization).setRequired(true);
  const [buffer] = document.getRoot().listBuffers();
  const accessorOf = (values: Int8Array<ArrayBuffer> | Float32Array<ArrayBuffer>) =>
    document.createAccessor('', buffer).setArray(values);
  const bytesOf = (values: Int8Array<ArrayBuffer>): Accessor =>
    accessorOf(values).setType('VEC3').setNormalized(true);

  let start = 0;
  const own = node.getMesh()!.setWeights(targets.map(() => 0));
  own.listPrimitives().forEach((primitive, p) => {
    const [from, to] = [start, (start += 3 * corners[p].length)];
    // It takes no room in the file. three.js would take the mesh's own values for an attribute that is left out.
    const zeros = bytesOf(new Int8Array(to - from)).setSparse(true);
    for (const { moved, shape } of targets) {
      const target = document.createPrimitiveTarget();
      for (const name of ATTRIBUTES)
        target.setAttribute(name, name === moved ? bytesOf(shape.slice(from, to)) : zeros);
      primitive.addTarget(target);
    }
  });

  const { frames, duration } = motion;
  const sampler = document
    .createAnimationSampler()
    .setInput(accessorOf(Float32Array.from(frames, (_, n) => (n * duration) / (frames.length - 1))))
    .setOutput(
      accessorOf(
        Float32Array.from(frames.flatMap((_, n) => targets.map(({ weights }) => weights[n]))),
      ),
    );
  const channel = document
    .createAnimationChannel()
    .setTargetNode(node)
    .setTargetPath('weights')
    .setSampler(sampler);
  const [animation = document.createAnimation('cloth')] = document.getRoot().listAnimations();
  animation.addSampler(sampler).addChannel(channel);
}
