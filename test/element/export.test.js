import { expect } from 'chai';
import {
  bytesOf,
  blobUrl,
  printedSquare,
  quarters,
  readBeside,
  validationErrors,
} from '../formats/files.js';
import { mount, pixelsOf } from '../support/element.js';

const SIDE = 0.2;

/** Where a point at rest is on the picture. The halves of the cloth have changed places on it. */
const uvOf = ([x, y], isLeft) => [x / SIDE + (isLeft ? 0.5 : -0.5), y / SIDE];

/** A square whose vertices are split along a UV seam down its middle. */
async function seamedSquare() {
  const file = printedSquare(await quarters());
  const halves = [0, 1].flatMap((half) =>
    [
      [0, 0],
      [1, 0],
      [1, 1],
      [0, 1],
    ].map(([i, k]) => [((half + i) * SIDE) / 2, k * SIDE, 0]),
  );
  const uvs = halves.map((point, i) => uvOf(point, i < 4)).flatMap(([u, v]) => [u, 1 - v]);
  Object.assign(file.json.meshes[0].primitives[0], {
    attributes: {
      POSITION: file.accessor('VEC3', halves.flat()),
      TEXCOORD_0: file.accessor('VEC2', uvs),
    },
    indices: file.accessor('SCALAR', Uint8Array.of(0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7)),
  });
  return file.glb();
}

const pointOf = (triples, i) => Array.from(triples.subarray(3 * i, 3 * i + 3), Math.fround);

/** Each triangle by the places of its corners, in no order. */
const trianglesOf = ({ positions, indices }) =>
  Array.from({ length: indices.length / 3 }, (_, t) =>
    [0, 1, 2]
      .map((k) => pointOf(positions, indices[3 * t + k]).join())
      .sort()
      .join(' '),
  ).sort();

/** Where on the screen most of each of the picture's colours is. */
async function quartersOn(element) {
  const pixels = await pixelsOf(element);
  const isOn = (value, ...others) => value > 60 && value > 0.6 * Math.max(...others);
  const colors = { red: [true, false], green: [false, true], yellow: [true, true] };
  return Object.values(colors).map(([red, green]) => {
    const found = pixels.filter(({ r, g, b }) => isOn(r, g, b) === red && isOn(g, r, b) === green);
    expect(found.length).to.be.above(300);
    return ['x', 'y'].map(
      (axis) => found.reduce((sum, pixel) => sum + pixel[axis], 0) / found.length,
    );
  });
}

describe('export()', () => {
  it('keeps a texture in place through welding, resampling and remeshing, and loads back', async () => {
    const { element, seen } = mount(
      'paused gravity="0 0 0" edge-length="4cm" stretch-limit="none"',
    );
    element.innerHTML = `
      <cloth-piece src="${blobUrl(await seamedSquare())}">
        <cloth-pin at="left" offset="-0.1 0 0"></cloth-pin>
        <cloth-pin at="right" offset="0.1 0 0"></cloth-pin>
      </cloth-piece>`;
    const { splits } = await element.step(8);
    expect(seen.load[0].triangles).to.be.above(30);
    expect(splits).to.be.above(10);
    const drawn = await element.snapshot();
    const blobs = { glb: await element.export('glb'), obj: await element.export('obj') };
    expect([blobs.glb.type, blobs.obj.type]).to.deep.equal(['model/gltf-binary', 'model/obj']);

    const bytes = await bytesOf(blobs.glb);
    expect(await validationErrors(bytes)).to.deep.equal([]);
    const mesh = await readBeside(bytes);
    expect(trianglesOf(mesh)).to.deep.equal(trianglesOf(drawn));
    expect(mesh.palette[1].maps.color.picture.bytes).to.deep.equal(await quarters());
    const rests = new Map(
      [...drawn.pieces.keys()].map((i) => [
        pointOf(drawn.positions, i).join(),
        pointOf(drawn.restPositions, i),
      ]),
    );
    const restOf = (corner) => rests.get(pointOf(mesh.positions, mesh.indices[corner]).join());
    mesh.indices.forEach((_, corner) => {
      const [a, b, c] = [0, 1, 2].map((k) => restOf(corner - (corner % 3) + k)[0]);
      const expected = uvOf(restOf(corner), a + b + c < 1.5 * SIDE);
      for (const k of [0, 1]) expect(mesh.uvs[2 * corner + k]).to.be.closeTo(expected[k], 1e-4);
    });

    element.innerHTML = '';
    element.edgeLength = 'source';
    for (const blob of Object.values(blobs)) {
      element.src = URL.createObjectURL(blob);
      const back = await element.snapshot();
      expect(back.positions).to.have.length(drawn.positions.length);
      expect(trianglesOf(back)).to.deep.equal(trianglesOf(drawn));
      const [red, green, yellow] = await quartersOn(element);
      expect(green[0]).to.be.below(red[0] - 0.1);
      expect(green[1]).to.be.below(yellow[1] - 0.05);
    }
    expect([seen.warning, seen.error]).to.deep.equal([[], []]);
  });
});
