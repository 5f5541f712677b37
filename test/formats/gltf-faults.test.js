import { expect } from 'chai';
import fc from 'fast-check';
import { ClothError } from '../../src/scene/errors.ts';
import {
  compressed,
  failureOf,
  Gltf,
  printedSquare,
  quarters,
  readBeside as read,
  SQUARE,
  utf8,
} from './files.js';

/** The unit square, after `change`. Accessor 0 has its positions, and 1 its indices. */
function changed(change) {
  const file = new Gltf().square({}, { name: 'skirt' });
  change(file.json, file, file.json.meshes[0].primitives[0]);
  return file;
}

function withWord(at, value) {
  const bytes = new Gltf().square().glb();
  new DataView(bytes.buffer).setUint32(at, value, true);
  return bytes;
}

/** A file whose Draco data has only a header, with these bytes after its flags. */
const dracoHeader = (method, flags, ...rest) =>
  changed((json, file, primitive) => {
    const bufferView = file.view(
      Uint8Array.of(...utf8('DRACO'), 2, 2, 1, method, 0, flags, ...rest),
    );
    primitive.extensions = {
      KHR_draco_mesh_compression: { bufferView, attributes: { POSITION: 0 } },
    };
    json.extensionsRequired = ['KHR_draco_mesh_compression'];
  });
const HUGE = [0x80, 0x80, 0x80, 0x80, 1];

const meshopt = (count) =>
  changed((json) => {
    const packing = { buffer: 0, byteLength: 48, byteStride: 12, mode: 'ATTRIBUTES', count };
    json.bufferViews[0].extensions = { EXT_meshopt_compression: packing };
    json.extensionsRequired = ['EXT_meshopt_compression'];
  });

const instanced = (json) => {
  json.accessors.push({ type: 'VEC3', componentType: 5126, count: 3e6 });
  json.nodes[0].extensions = { EXT_mesh_gpu_instancing: { attributes: { SCALE: 2 } } };
};

const SOUND = new Gltf().square();

describe('a faulty glTF file', () => {
  const faults = [
    [SOUND.glb().slice(0, -8), 'format', /truncated: it has \d+ of \d+ bytes/],
    [SOUND.glb().slice(0, 6), 'format', /truncated: it has 6 of 12/],
    [SOUND.gltf().slice(0, 200), 'format', /truncated, or is not valid JSON/],
    [utf8('{\n"asset": {},\n}'), 'format', /not valid JSON.*line 3/],
    [utf8('{"error": "Forbidden"}'), 'format', /JSON, but not a glTF file/],
    [withWord(4, 1), 'format', /glTF 1\.0, which cannot be read/],
    [changed((json) => (json.asset.version = '1.0.1')), 'format', /glTF 1\.0\.1/],
    [
      changed((json) => (json.extensionsRequired = ['X_y'])),
      'format',
      /requires the extension "X_y"/,
    ],
    [
      changed((json) => (json.accessors[0].count = 3)),
      'format',
      /index out of range.* vertex 3, but has 3/,
    ],
    [
      changed((json) => (json.accessors[0].count = 5)),
      'format',
      /48 bytes for accessor 0, which needs 60/,
    ],
    [
      changed((json) => (json.accessors[0].count = -1)),
      'format',
      /"-1" as the count of accessor 0/,
    ],
    [changed((json) => (json.nodes[0].mesh = 4)), 'format', /mesh 4, but has 1/],
    [changed((json) => (json.nodes[0].mesh = '0')), 'format', /mesh "0", which is text/],
    [
      changed((json) => (json.nodes[0].translation = [null, 0, 0])),
      'format',
      /not a number in the transform of node "skirt"/,
    ],
    [
      changed((json) => json.nodes.push({ children: [0], rotation: [0, 'N/A', 0, 1] })),
      'format',
      /transform of node "skirt" or a parent/,
    ],
    [changed((json) => (json.nodes[0].children = [0])), 'format', /cycle/],
    [
      changed((json) => json.nodes.push({ children: [0] }, { children: [0] })),
      'format',
      /two parents/,
    ],
    [changed((json) => (json.meshes = [{}])), 'format', /damaged/],
    [
      changed(
        (_, file, { attributes }) =>
          (attributes.POSITION = file.accessor('VEC3', SQUARE.with(7, NaN))),
      ),
      'format',
      /not a number, at vertex 2 of mesh 0/,
    ],
    [changed((_, __, primitive) => (primitive.mode = 1)), 'empty', /only points or lines/],
    [changed((json) => (json.scenes = [{}])), 'empty', /no triangles in its scene/],
    [SOUND.gltf('gone.bin'), 'fetch', /buffer "gone.bin"/],
    [SOUND.gltf('short.bin'), 'format', /"short.bin", which is truncated to 2/],
    [SOUND.gltf('page.bin'), 'format', /"page.bin", but that is a web page/],
    [SOUND.gltf('lfs.bin'), 'format', /"lfs.bin", but that is a Git LFS pointer/],
    [meshopt(4), 'format', /damaged meshopt data/],
    [dracoHeader(0, 0, 2, 4), 'format', /draco.*Decoding failure/],
    [withWord(8, 2 ** 32 - 1), 'too-large', /4,294,967,295 bytes/],
    [withWord(12, 2 ** 31), 'too-large', /2,147,483,668 bytes/],
    [changed((json) => (json.accessors[0].count = 2 ** 31)), 'too-large', /2,147,483,648 vertices/],
    [changed((json) => (json.accessors[1].count = 3e9)), 'too-large', /1,000,000,000 triangles/],
    [
      changed((json) => (json.bufferViews[0].byteLength = 1e12)),
      'too-large',
      /bytes in buffer view 0/,
    ],
    [changed(instanced), 'too-large', /6,000,000 triangles/],
    [meshopt(1e9), 'too-large', /12,000,000,000 bytes/],
    [dracoHeader(0, 0, ...HUGE, 4), 'too-large', /268,435,456 triangles/],
    [
      dracoHeader(1, 0x80, 0, 1, 1, 97, 1, 98, 0, 0, ...HUGE, 2),
      'too-large',
      /268,435,456 vertices/,
    ],
  ];
  const beside = {
    'short.bin': [0, 0],
    'page.bin': utf8('<!DOCTYPE html>'.padEnd(99)),
    'lfs.bin': utf8('version https://git-lfs.github.com/spec/v1'.padEnd(99)),
  };
  for (const [file, code, message] of faults) {
    it(`says ${message}`, async () => {
      const error = await failureOf(read(file, { beside }));
      expect(error.message).to.match(message);
      expect(error).to.be.instanceOf(ClothError).with.property('code', code);
    });
  }

  it('lists its names when it lacks the one that is asked for', async () => {
    const error = await failureOf(
      read(
        changed(() => {}),
        { choices: [{ names: ['hat'] }] },
      ),
    );
    expect([error.code, error.message]).to.deep.equal([
      'empty',
      'The glTF file has no faces under "hat". It has "skirt".',
    ]);
  });

  it('loads if the faulty transform is of a node that is not taken', async () => {
    const { positions } = await read(changed((json) => json.nodes.push({ scale: [null, 1, 1] })));
    expect([...positions]).to.deep.equal(SQUARE);
  });

  it('takes a null name for none', async () => {
    const file = new Gltf().square({ material: 0 }).with({ materials: [{ name: null }] });
    expect((await read(file)).palette[1].name).to.equal('');
  });

  async function isSoundOrRefused(file) {
    try {
      const { positions, indices, uvs = [] } = await read(file);
      const numbers = [...positions, ...uvs];
      return numbers.every(Number.isFinite) && indices.every((i) => 3 * i < positions.length);
    } catch (error) {
      return error instanceof ClothError;
    }
  }

  it('gives a valid mesh or a ClothError, whichever of its values is replaced', async () => {
    const png = await quarters();
    const placesIn = (parent) =>
      Object.entries(parent).flatMap(([key, value]) => [
        [parent, key],
        ...(value instanceof Object ? placesIn(value) : []),
      ]);
    const value = fc.constantFrom(
      undefined,
      null,
      -1,
      0,
      1,
      2,
      5,
      0.5,
      5121,
      1e10,
      'VEC4',
      '',
      [],
      {},
      [0],
    );
    const edits = fc.array(fc.tuple(fc.nat(), value), { minLength: 1, maxLength: 3 });
    const property = fc.asyncProperty(edits, (edits) => {
      const file = printedSquare(png);
      const places = placesIn(file.json);
      for (const [n, value] of edits) {
        const [parent, key] = places[n % places.length];
        parent[key] = structuredClone(value);
      }
      return isSoundOrRefused(file);
    });
    await fc.assert(property, { seed: 1, numRuns: 600 });
  });

  it('gives a valid mesh or a ClothError, whichever of its last bytes is changed', async () => {
    for (const method of ['draco', 'meshopt']) {
      const sound = await compressed(SOUND.glb(), method);
      const property = fc.asyncProperty(fc.nat(80), fc.nat(255), (back, byte) =>
        isSoundOrRefused(sound.with(-1 - back, byte)),
      );
      await fc.assert(property, { seed: 1, numRuns: 60 });
    }
  });
});
