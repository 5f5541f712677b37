import type { Mesh } from '../../mesh/mesh.ts';
import { ClothError, messageOf } from '../../scene/errors.ts';
import { ignored, type Bytes, type Choice, type SideFiles } from '../reading.ts';
import { decodeAccessors, type Decoders } from './accessors.ts';
import { assemble } from './assemble.ts';
import { fault, openContainer } from './container.ts';
import { readMaterials } from './materials.ts';
import { NodeTree } from './nodes.ts';
import { plan, type Part } from './plan.ts';
import { accessorsOfTargets, assembleRig } from './rig.ts';
import { accessorsOfClips, readSkeleton } from './skeleton.ts';
import { unusedIn } from './unused.ts';
import { materialsOf, withVariants } from './variants.ts';
import { Views } from './views.ts';

/** A mesh for each choice from a glTF or GLB file, in the file's own units. */
export async function readGltf(
  bytes: Bytes,
  choices: readonly Choice[],
  files: SideFiles,
  decoders: Decoders,
): Promise<Mesh[]> {
  try {
    const container = openContainer(bytes);
    const { json } = container;
    const tree = new NodeTree(json);
    const plans = choices.map((choice) => plan(json, tree, choice));
    const views = new Views(container, files);
    const accessorOf = await decodeAccessors(json, plans.flat(), views, decoders);

    const withMaterials = plans.filter((_, c) => !choices[c].bare).flat();
    const wanted = new Set(withMaterials.flatMap(({ primitive }) => materialsOf(primitive)));
    const bindings = await readMaterials(json, [...wanted], views, files);
    for (const what of unusedIn(json, withMaterials, bindings, choices)) files.warn(ignored(what));
    const bindingOf = withVariants(json, bindings);
    const meshes = plans.map((parts, c) => {
      const { bare } = choices[c];
      const materialOf = ({ primitive }: Part) => (bare ? undefined : bindingOf(primitive));
      return assemble(parts, accessorOf, materialOf, choices[c]);
    });

    const rigged = [...choices.keys()].filter((c) => choices[c].rigged);
    if (rigged.length === 0 || !(json.skins?.length || json.animations?.length)) return meshes;
    try {
      const targets = rigged.flatMap((c) => plans[c].flatMap(accessorsOfTargets));
      const moving = [...accessorsOfClips(json), ...targets];
      const keysOf = await decodeAccessors(json, [], views, decoders, moving);
      const nodes = readSkeleton(json, tree, keysOf);
      for (const c of rigged) meshes[c].rig = assembleRig(plans[c], nodes, accessorOf, keysOf);
    } catch (cause) {
      const message = `The file's animation is not used. ${messageOf(cause)}`;
      files.warn({ code: 'ignored', message });
    }
    return meshes;
  } catch (cause) {
    // JSON of the wrong shape fails wherever it is first used.
    throw cause instanceof ClothError ? cause : fault(`is damaged (${messageOf(cause)})`);
  }
}
