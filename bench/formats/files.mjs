/** Generated files, whose loads are measured. */
import { Document, NodeIO } from '@gltf-transform/core';
import { grid, joined, shirt, solidified } from './garments.mjs';

/** A square metre of rippled cloth in about so many triangles, with UVs and normals. */
export function rippled(triangles) {
  const side = Math.round(Math.sqrt(triangles / 2));
  const [points, uvs, normals, faces] = [[], [], [], []];
  for (let i = 0; i < (side + 1) ** 2; i++) {
    const [u, v] = [(i % (side + 1)) / side, Math.floor(i / (side + 1)) / side];
    const slope = 0.6 * Math.cos(20 * u);
    points.push([u, v, 0.03 * Math.sin(20 * u)]);
    uvs.push([u, v]);
    normals.push([-slope, 0, 1].map((x) => x / Math.hypot(slope, 1)));
    if (u < 1 && v < 1) faces.push([i, i + 1, i + side + 2], [i, i + side + 2, i + side + 1]);
  }
  return { points, uvs, normals, faces };
}

const lines = (keyword, rows, print = (x) => x.toFixed(6)) =>
  rows.map((row) => `${keyword} ${row.map(print).join(' ')}\n`).join('');

export const WRITERS = {
  obj({ points, uvs, normals, faces }) {
    const corner = (i) => `${i + 1}/${i + 1}/${i + 1}`;
    return Buffer.from(
      lines('v', points) + lines('vt', uvs) + lines('vn', normals) + lines('f', faces, corner),
    );
  },
  glb({ points, uvs, normals, faces }) {
    const document = new Document();
    const buffer = document.createBuffer();
    const accessor = (type, rows, Type = Float32Array) =>
      document.createAccessor('', buffer).setType(type).setArray(new Type(rows.flat()));
    const primitive = document
      .createPrimitive()
      .setIndices(accessor('SCALAR', faces, Uint32Array))
      .setAttribute('POSITION', accessor('VEC3', points))
      .setAttribute('TEXCOORD_0', accessor('VEC2', uvs))
      .setAttribute('NORMAL', accessor('VEC3', normals));
    document
      .createScene()
      .addChild(document.createNode().setMesh(document.createMesh().addPrimitive(primitive)));
    return new NodeIO().writeBinary(document);
  },
};

const inThrees = (list) =>
  Array.from({ length: list.length / 3 }, (_, n) => [...list.subarray(3 * n, 3 * n + 3)]);

export const bareObj = ({ positions, indices }) =>
  Buffer.from(lines('v', inThrees(positions)) + lines('f', inThrees(indices), (i) => i + 1));

const sideOf = (triangles) => Math.round(Math.sqrt(triangles / 4));

/** Half a metre square, in half of so many triangles. */
function layer(triangles, heightAt, shift = 0) {
  const side = sideOf(triangles);
  return grid(side, side, (u, v) => [u / 2 + shift, v / 2 + shift, heightAt(u, v)]);
}

const wave = (u) => 0.02 * Math.sin(9 * u);
const lined = (gap) => (triangles) =>
  joined(
    layer(triangles, () => 0),
    layer(triangles, (u) => gap + 0.005 * Math.sin(19 * u + 0.3), 0.012),
  );

/** The copy is off by up to 0.05 mm, and by less on fine meshes, where that would make it a second layer. */
function storedTwice(triangles) {
  const noise = Math.min(5e-5, 0.0125 / sideOf(triangles));
  const copy = (u, v) => wave(u) + noise * Math.sin(997 * u + 613 * v);
  return joined(layer(triangles, wave), layer(triangles, copy));
}

/** They are at most 10,000 times as long as wide. Ten times that would count as having no area, and be dropped. */
function slivers(triangles) {
  const rows = Math.ceil(Math.sqrt(triangles / 2e4));
  return grid(Math.round(triangles / (2 * rows)), rows);
}

/** The kinds of mesh that are costly to prepare. Each makes a surface of about so many triangles. */
export const COSTLY = {
  'surface stored twice': storedTwice,
  'sheet with thickness': (triangles) => solidified(layer(triangles, wave), 0.002),
  'lining that is clear': lined(0.03),
  'lining that crosses': lined(0),
  'long slivers': slivers,
  shirt,
};
