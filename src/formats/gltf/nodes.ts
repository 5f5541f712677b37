/** The tree of nodes: where each is, and which are taken. */
import type { GLTF } from '@gltf-transform/core';
import { mat4d } from 'wgpu-matrix';
import { compose, unit, type Matrix } from '../../geometry/matrix.ts';
import { noSuchNames } from '../reading.ts';
import { entry, extensionOf, fault } from './container.ts';

/** All NaN if a value is no number. JSON writes NaN as null, which arithmetic would take for 0. */
function localMatrixOf({ matrix, translation, rotation, scale }: GLTF.INode): Matrix {
  const values = matrix ?? [translation, rotation, scale].flatMap((each) => each ?? []);
  if (values.some((value) => value === null || isNaN(value))) return new Float64Array(16).fill(NaN);
  return matrix ? Float64Array.from(matrix) : compose(translation, unit(rotation), scale);
}

export class NodeTree {
  readonly nodes: readonly GLTF.INode[];
  /** A file's matrices are used as they are, since one with shear does not survive decomposing. */
  readonly worlds: Matrix[] = [];
  readonly parents = new Map<number, number>();
  /** All nodes, each after its parent. */
  readonly order: number[];
  readonly #roots: number[];

  constructor(private readonly json: GLTF.IGLTF) {
    // A file of meshes alone is a library, whose meshes are taken where they are.
    const nodes = json.nodes?.length
      ? json.nodes
      : (json.meshes ?? []).map((_, mesh) => ({ mesh }));
    this.nodes = nodes;
    const { parents } = this;
    this.nodes.forEach(({ children }, parent) => {
      for (const child of new Set(children)) {
        entry(nodes, child, 'node');
        if (parents.has(child)) throw fault(`has a cycle, or two parents, at node ${child}`);
        parents.set(child, parent);
      }
    });
    this.#roots = [...nodes.keys()].filter((n) => !parents.has(n));
    this.order = [...this.#under(this.#roots, () => true)];
    for (const n of this.order) {
      const local = localMatrixOf(this.nodes[n]);
      const parent = parents.get(n);
      this.worlds[n] = parent === undefined ? local : mat4d.multiply(this.worlds[parent], local);
    }
    const stray = nodes.findIndex((_, n) => !this.worlds[n]);
    if (stray >= 0) throw fault(`has a cycle among the parents of node ${stray}`);
  }

  /** The nodes under `names`, or else those that the file shows, in the order they are stored. */
  take(names: readonly string[], hasFaces: (node: GLTF.INode) => boolean): number[] {
    const { scenes, scene = 0, meshes } = this.json;
    const isVisible = (n: number) =>
      extensionOf<{ visible?: boolean }>(this.nodes[n], 'KHR_node_visibility')?.visible !== false;
    const tops = scenes?.length ? (entry(scenes, scene, 'scene').nodes ?? []) : this.#roots;
    for (const n of tops) entry(this.nodes, n, 'node');
    const shown = [...this.#under(tops.filter(isVisible), isVisible)];

    const meshName = (n: number) => meshes?.[this.nodes[n].mesh ?? -1]?.name;
    const named = (name: string, among: number[]) => {
      const nodes = among.filter((n) => this.nodes[n].name === name);
      const found = nodes.length > 0 ? [...this.#under(nodes, isVisible)] : [];
      return [...found, ...among.filter((n) => meshName(n) === name)].filter((n) =>
        hasFaces(this.nodes[n]),
      );
    };
    const all = [...this.nodes.keys()];
    const found = names.map((name) => {
      const inScene = named(name, shown);
      return inScene.length > 0 ? inScene : named(name, all);
    });
    const missing = names.filter((_, n) => found[n].length === 0);
    if (missing.length > 0) {
      const meshed = all.filter((n) => hasFaces(this.nodes[n]));
      const known = meshed.flatMap((n) => [this.nodes[n].name ?? '', meshName(n) ?? '']);
      throw noSuchNames('glTF', missing, known);
    }
    return [...new Set(names.length > 0 ? found.flat() : shown)].sort((a, b) => a - b);
  }

  /** The names of a node and of its nearest ancestors. */
  namesOver(n: number | undefined, most = 16): string[] {
    if (n === undefined || most === 0) return [];
    return [this.nodes[n].name ?? '', ...this.namesOver(this.parents.get(n), most - 1)];
  }

  /** `tops` and their descendants, each after its parent. */
  #under(tops: readonly number[], enters: (node: number) => boolean): Set<number> {
    const found = new Set(tops);
    for (const n of found) {
      for (const child of this.nodes[n].children ?? []) if (enters(child)) found.add(child);
    }
    return found;
  }
}
