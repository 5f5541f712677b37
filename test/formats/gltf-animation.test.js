import { expect } from 'chai';
import { comparePoses } from '../../bench/characters/poses.mjs';
import { walker } from '../../demo/walker.js';
import { parseObj } from '../../src/formats/obj.ts';
import { BODY, LOWER, ROOT, slabs, turn, UPPER, withClips } from '../support/characters.js';
import { device } from '../support/device.js';
import { bytesOf, failureOf, Gltf, readBeside, utf8, validationErrors } from './files.js';

const RIGGED = { choices: [{ names: [], rigged: true }] };
const TIMES = [0.1, 0.5, 1.2];
const KEYS = {
  translation: [
    [0, 0, 0],
    [0.1, 0.3, 0],
    [-0.2, 0.1, 0.4],
  ],
  rotation: [turn('x', 10), turn('y', 140), turn('z', -200)],
  scale: [
    [1, 1, 1],
    [2, 0.5, 1],
    [1, 3, 0.7],
  ],
  weights: [[0], [1], [-0.4]],
};
const withTangents = (keys) =>
  keys.flatMap((key) => [key.map((x, k) => 0.3 * k - x), key, key.map((x) => 0.5 - x)]);

describe('an animated glTF file', () => {
  for (const interpolation of ['STEP', 'LINEAR', 'CUBICSPLINE']) {
    it(`is posed on the GPU as three.js poses it, with ${interpolation} keys`, async () => {
      const channel = (node, path) => {
        const keys = interpolation === 'CUBICSPLINE' ? withTangents(KEYS[path]) : KEYS[path];
        return [node, path, TIMES, keys, interpolation];
      };
      const all = [
        channel(ROOT, 'scale'),
        channel(LOWER, 'rotation'),
        channel(UPPER, 'translation'),
        channel(BODY, 'weights'),
      ];
      // With no skin, a node takes its own mesh along, and its children's.
      const nodes = new Gltf().square({}, { children: [1] }).square({}, { translation: [0, 0, 1] });
      withClips(nodes.with({ scenes: [{ nodes: [0] }] }), {
        one: [channel(0, 'rotation'), channel(1, 'scale')],
      });
      for (const file of [slabs({ all }), nodes]) {
        expect((await comparePoses(device, file.glb())).error).to.be.below(1e-5);
      }
    });
  }

  it('is what the demo generates, with four weights on a vertex', async () => {
    const bytes = await bytesOf(walker(0.04));
    expect(await validationErrors(bytes)).to.deep.equal([]);
    expect((await comparePoses(device, bytes)).error).to.be.below(1e-5);
  });

  const DAMAGE = {
    'times that go backwards': [LOWER, 'translation', [1, 0.5, 2], KEYS.translation],
    'too few values': [LOWER, 'translation', TIMES, KEYS.translation.slice(1)],
    'not a number': [LOWER, 'translation', [0], [[0, NaN, 0]]],
    'unknown interpolation': [LOWER, 'translation', TIMES, KEYS.translation, 'CATMULLROMSPLINE'],
    node: [9, 'translation', TIMES, KEYS.translation],
  };
  for (const [words, channel] of Object.entries(DAMAGE)) {
    it(`keeps its mesh, and names the cause, if a clip has a fault: ${words}`, async () => {
      const { indices, rig, warnings } = await readBeside(slabs({ bad: [channel] }), RIGGED);
      expect([indices.length, rig]).to.deep.equal([72, undefined]);
      expect(warnings.map(({ code }) => code)).to.deep.equal(['ignored']);
      expect(warnings[0].message).to.include(words);
    });
  }
});

describe('mesh="material(name)"', () => {
  const take = (...names) => readBeside(slabs(), { choices: [{ names }] });

  it('takes the primitives of that material from a glTF file, and adds to other names', async () => {
    const { positions, indices } = await take('material( "Over" )');
    expect(indices).to.have.length(36);
    expect(Math.min(...indices.map((i) => 1000 * positions[3 * i + 1]))).to.be.closeTo(300, 1);
    expect((await take('material(Over)', 'Body')).indices).to.have.length(72);
    expect((await failureOf(take('material(over)'))).message).to.match(
      /material\(over\).*material\(Under\)/,
    );
  });

  it('takes the faces under that usemtl from an OBJ file', () => {
    const bytes = utf8(
      'v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nusemtl a\nf 1 2 3\nusemtl red silk\nf 2 4 3',
    );
    expect([...parseObj(bytes, ['material(red silk)']).indices]).to.deep.equal([1, 3, 2]);
    expect(() => parseObj(bytes, ['material(b)'])).to.throw('"material(a)"');
  });
});
