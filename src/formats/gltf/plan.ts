/** What a choice takes from a file, worked out from the JSON alone, before anything is fetched. */
import type { GLTF } from '@gltf-transform/core';
import type { Matrix } from '../../geometry/matrix.ts';
import { ClothError } from '../../scene/errors.ts';
import { limit, MAX_TRIANGLES, MAX_VERTICES } from '../limits.ts';
import { materialNamed, noSuchMaterials, quote, type Choice } from '../reading.ts';
import { entry, extensionOf, fault, whole } from './container.ts';
import type { NodeTree } from './nodes.ts';

export const MODES = { lines: 1, loop: 2, lineStrip: 3, triangles: 4, strip: 5, fan: 6 } as const;

/** Accessors by the name of the attribute. */
export type Attributes = Record<string, number>;

/** A primitive, as one node places it. */
export interface Part {
  /** For messages. */
  label: string;
  node: number;
  /** Those of its node, that node's ancestors, its mesh and its material. */
  names: string[];
  primitive: GLTF.IMeshPrimitive;
  /** Those that are wanted. */
  attributes: Attributes;
  /** An earlier part that has the same vertices in the same place. */
  twin?: Part;
  world: Matrix;
  morphs: { weight: number; attributes: Attributes }[];
  skin?: { nodes: number[]; joints: Matrix[]; inverseBindMatrices?: number };
  instances?: Attributes;
}

type CountOf = (accessor: number) => number;

const only = (attributes: Attributes, wanted: RegExp): Attributes =>
  Object.fromEntries(Object.entries(attributes).filter(([name]) => wanted.test(name)));

export const hasTriangles = ({ mode = MODES.triangles, attributes }: GLTF.IMeshPrimitive) =>
  mode >= MODES.triangles && mode <= MODES.fan && attributes?.POSITION !== undefined;

export const hasLines = ({ mode = MODES.triangles, attributes }: GLTF.IMeshPrimitive) =>
  mode >= MODES.lines && mode <= MODES.lineStrip && attributes?.POSITION !== undefined;

export function sizeOf({ primitive, attributes, instances, twin }: Part, countOf: CountOf) {
  const { indices = attributes.POSITION, mode = MODES.triangles } = primitive;
  const corners = countOf(indices);
  const [perInstance] = Object.values(instances ?? {});
  return {
    copies: perInstance === undefined ? 1 : countOf(perInstance),
    vertices: twin ? 0 : countOf(attributes.POSITION),
    triangles: hasLines(primitive)
      ? 0
      : mode === MODES.triangles
        ? Math.floor(corners / 3)
        : Math.max(corners - 2, 0),
  };
}

/** Adds up parts, and throws as soon as they are too much. */
export class SizeCounter {
  vertices = 0;
  triangles = 0;

  add({ copies, vertices, triangles }: ReturnType<typeof sizeOf>): void {
    limit((this.triangles += copies * triangles), MAX_TRIANGLES, 'triangles');
    limit((this.vertices += copies * vertices), MAX_VERTICES, 'vertices');
  }
}

export const accessorsOf = ({ primitive, attributes, morphs, skin, instances }: Part): number[] =>
  [
    ...[attributes, instances ?? {}, ...morphs.map((morph) => morph.attributes)].flatMap((each) =>
      Object.values(each),
    ),
    primitive.indices,
    skin?.inverseBindMatrices,
  ].filter((accessor) => accessor !== undefined);

function partsOf(
  json: GLTF.IGLTF,
  tree: NodeTree,
  n: number,
  { bare, painted, lined }: Choice,
): Part[] {
  const node = tree.nodes[n];
  if (node.mesh === undefined) return [];
  const mesh = entry(json.meshes, node.mesh, 'mesh');
  const rig = node.skin === undefined ? undefined : entry(json.skins, node.skin, 'skin');
  const skin = rig && {
    ...rig,
    nodes: rig.joints,
    joints: rig.joints.map((j) => entry(tree.worlds, j, 'node')),
  };
  const instancing = extensionOf<{ attributes: Attributes }>(node, 'EXT_mesh_gpu_instancing');
  const wanted = new RegExp(
    `^(POSITION${bare ? '' : '|NORMAL|COLOR_0|TEXCOORD_.*'}${skin ? '|JOINTS_.*|WEIGHTS_.*' : ''}${painted ? '|COLOR_.*|_.*' : ''})$`,
  );
  const taken = mesh.primitives.filter((each) => hasTriangles(each) || (lined && hasLines(each)));
  return taken.map((primitive) => {
    const material = json.materials?.[primitive.material ?? -1]?.name ?? '';
    const { attributes, targets = [] } = primitive;
    const ownSkin = attributes.JOINTS_0 === undefined ? undefined : skin;
    if (!ownSkin && tree.worlds[n].some(Number.isNaN)) {
      const name = node.name ? quote(node.name) : n;
      throw fault(`has a value that is not a number in the transform of node ${name} or a parent`);
    }
    return {
      label: `mesh ${mesh.name ? quote(mesh.name) : node.mesh}`,
      node: n,
      names: [...tree.namesOver(n), mesh.name ?? '', material, `material(${material})`],
      primitive,
      attributes: only(attributes, wanted),
      world: tree.worlds[n],
      morphs: targets.flatMap((target, t) => {
        const weight = (node.weights ?? mesh.weights)?.[t];
        return weight ? { weight, attributes: only(target, wanted) } : [];
      }),
      skin: ownSkin,
      instances: instancing && only(instancing.attributes, /^(TRANSLATION|ROTATION|SCALE)$/),
    };
  });
}

/** Those of the nodes that are named, and those that the scene shows with a material that is. */
function* partsUnder(
  json: GLTF.IGLTF,
  tree: NodeTree,
  choice: Choice,
  hasFaces: (node: GLTF.INode) => boolean,
): Generator<Part> {
  const asMaterial = (name: string) =>
    tree.nodes.some((node) => node.name === name) ? undefined : materialNamed(name);
  const materials = choice.names.flatMap((name) => asMaterial(name) ?? []);
  const names = choice.names.filter((name) => asMaterial(name) === undefined);
  const known = (json.materials ?? []).map(({ name = '' }) => name);
  const missing = materials.filter((name) => !known.includes(name));
  if (missing.length > 0) throw noSuchMaterials('glTF', missing, known);
  const named = new Set(
    names.length > 0 || materials.length === 0 ? tree.take(names, hasFaces) : [],
  );
  const shown = materials.length > 0 ? tree.take([], hasFaces) : [];
  for (const n of [...new Set([...named, ...shown])].sort((a, b) => a - b)) {
    yield* partsOf(json, tree, n, choice).filter(
      ({ primitive }) =>
        named.has(n) || hasLines(primitive) || materials.includes(known[primitive.material ?? -1]),
    );
  }
}

export function plan(json: GLTF.IGLTF, tree: NodeTree, choice: Choice): Part[] {
  const hasFaces = ({ mesh }: GLTF.INode) =>
    mesh !== undefined && entry(json.meshes, mesh, 'mesh').primitives.some(hasTriangles);
  const countOf: CountOf = (n) =>
    whole(entry(json.accessors, n, 'accessor').count, `the count of accessor ${n}`);
  const counter = new SizeCounter();
  const firsts = new Map<string, Part>();
  const parts = Array.from(partsUnder(json, tree, choice, hasFaces), (part) => {
    const { attributes, morphs, instances, world, node } = part;
    // Nodes that are in one place at rest may part in an animation.
    const place = choice.rigged && json.animations?.length ? node : world.join();
    const key = JSON.stringify([attributes, morphs, instances, tree.nodes[node].skin, place]);
    part.twin = firsts.get(key);
    if (!part.twin) firsts.set(key, part);
    counter.add(sizeOf(part, countOf));
    return part;
  });
  if (counter.triangles > 0) return parts;
  let reason = json.meshes?.length ? 'only points or lines' : 'no meshes';
  if (json.meshes?.some((_, mesh) => hasFaces({ mesh }))) reason = 'no triangles in its scene';
  throw new ClothError('empty', `The glTF file has no faces: it has ${reason}.`);
}
