import { expect } from 'chai';
import { cornersOf, surfaceArea, usedBox } from '../../src/geometry/surface.ts';
import { areaNormal } from '../../src/geometry/vector.ts';
import {
  compressed,
  Gltf,
  printedSquare,
  quarters,
  readBeside as read,
  rounded,
  SQUARE,
} from './files.js';

const QUARTER_TURN = [0, 0, Math.SQRT1_2, Math.SQRT1_2];
const UP = [0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1];

const boundsOf = (mesh) => rounded(Object.values(usedBox(mesh)).flat());
/** Whether each triangle faces +Z or −Z. */
const sidesOf = (mesh) =>
  Array.from({ length: mesh.indices.length / 3 }, (_, t) =>
    Math.sign(areaNormal(...cornersOf(mesh, t))[2]),
  );
const named = (...names) => ({ choices: [{ names }] });

describe('the glTF reader', () => {
  it('keeps the order of the vertices, and turns v up', async () => {
    const { positions, indices, uvs } = await read(printedSquare(await quarters()));
    expect([...positions]).to.deep.equal(SQUARE);
    expect([...indices]).to.deep.equal([0, 1, 2, 0, 2, 3]);
    expect([...uvs]).to.deep.equal([0, 0, 1, 0, 1, 1, 0, 0, 1, 1, 0, 1]);
  });

  it('applies the transforms of a node and its parents, even with shear', async () => {
    const file = new Gltf().square(
      {},
      { scale: [2, 1, 1], rotation: QUARTER_TURN, translation: [0, 0, 3] },
    );
    file.json.nodes.push({
      children: [0],
      matrix: [1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 10, 0, 0, 1],
    });
    expect(rounded((await read(file)).positions)).to.deep.equal([
      10, 0, 3, 12, 2, 3, 11, 2, 3, 9, 0, 3,
    ]);
  });

  it('keeps the front of a mirrored mesh in front', async () => {
    for (const [scale, side] of [
      [[-1, 1, 1], 1],
      [[1, 1, -2], -1],
      [[-1, -1, 1], 1],
    ]) {
      const file = new Gltf();
      const mesh = await read(
        file.square({ attributes: { NORMAL: file.accessor('VEC3', UP) } }, { scale }),
      );
      expect(sidesOf(mesh)).to.deep.equal([side, side]);
      expect(rounded(mesh.normals.subarray(0, 3))).to.deep.equal([0, 0, side]);
    }
  });

  it('reads interleaved and quantized data', async () => {
    const file = new Gltf();
    const records = [0, 1, 2, 3].flatMap((i) => [
      ...SQUARE.slice(3 * i, 3 * i + 3).map((x) => -32768 * x),
      0,
      -1,
      0,
      0,
      0,
    ]);
    const common = {
      bufferView: file.view(Int16Array.from(records), { byteStride: 16 }),
      count: 4,
      type: 'VEC3',
      normalized: true,
    };
    file.json.accessors.push(
      { ...common, componentType: 5122 },
      { ...common, componentType: 5123, byteOffset: 8 },
    );
    file.square({ attributes: { POSITION: 0, COLOR_0: 1 } });
    const { positions, colors } = await read(
      file.with({ extensionsRequired: ['KHR_mesh_quantization'] }),
    );
    expect(rounded(positions.map((x) => -x))).to.deep.equal(SQUARE);
    expect([...colors.subarray(0, 6)]).to.deep.equal([1, 0, 0, 1, 0, 0]);
  });

  it('reads a sparse accessor, over zeros or over data at an offset', async () => {
    for (const hasData of [true, false]) {
      const file = new Gltf();
      const sparse = {
        count: 3,
        indices: { bufferView: file.view(Uint8Array.of(1, 2, 3)), componentType: 5121 },
        values: { bufferView: file.view(Float32Array.from(SQUARE.slice(3))) },
      };
      const data = hasData ? { byteOffset: 12 } : { bufferView: undefined };
      const POSITION = file.accessor('VEC3', [7, 7, 7, 0, 0, 0, ...Array(9).fill(7)], {
        count: 4,
        sparse,
        ...data,
      });
      expect([...(await read(file.square({ attributes: { POSITION } }))).positions]).to.deep.equal(
        SQUARE,
      );
    }
  });

  it('makes triangles of one winding from strips and fans, and skips lines', async () => {
    const file = new Gltf().square({ mode: 1 }).square({ mode: 6, indices: undefined });
    file.square({ mode: 5, indices: file.accessor('SCALAR', Uint8Array.of(0, 1, 3, 2)) });
    const mesh = await read(file);
    expect(sidesOf(mesh)).to.deep.equal([1, 1, 1, 1]);
    expect(surfaceArea(mesh)).to.equal(2);
  });

  it('stores once the vertices that primitives share', async () => {
    const file = new Gltf().square().with({ materials: [{ name: 'a' }, { name: 'b' }] });
    const { primitives } = file.json.meshes[0];
    primitives.push({ ...primitives[0], material: 1 });
    const { positions, indices, materials, palette } = await read(file);
    expect(positions).to.have.length(12);
    expect([...indices].join('')).to.equal('012023012023');
    expect([...materials].map((n) => palette[n]?.name)).to.deep.equal([
      undefined,
      undefined,
      'b',
      'b',
    ]);
  });

  it('stores once the vertices that nodes in one place share', async () => {
    const file = new Gltf().square().square({ attributes: { POSITION: 0 } });
    file.json.nodes.push({ mesh: 1, translation: [0, 0, 1] });
    expect([...(await read(file)).indices].join('')).to.equal('012023012023456467');
  });

  it('poses a skinned mesh by its joints, and not by its node', async () => {
    const file = new Gltf();
    const identity = (y) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, y, 0, 1];
    const weights = [255, 0, 0, 0, 255, 0, 0, 0, 100, 100, 0, 0, 0, 255, 0, 0];
    const attributes = {
      JOINTS_0: file.accessor('VEC4', Uint8Array.from([0, 1, 2, 3].flatMap(() => [0, 1, 0, 0]))),
      WEIGHTS_0: file.accessor('VEC4', Uint8Array.from(weights), { normalized: true }),
    };
    const inverseBindMatrices = file.accessor('MAT4', [...identity(0), ...identity(-1)]);
    file.square({ attributes }, { skin: 0, translation: [100, 0, 0] });
    file.json.nodes.push({ children: [2], translation: [5, 0, 0] }, { translation: [0, 1, 2] });
    const { positions } = await read(
      file.with({ skins: [{ joints: [1, 2], inverseBindMatrices }] }),
    );
    expect(rounded(positions)).to.deep.equal([5, 0, 0, 6, 0, 0, 6, 1, 1, 5, 1, 2]);
  });

  it("applies the default morph weights, and a node's over its mesh's", async () => {
    const file = new Gltf();
    file.square({ targets: [{ POSITION: file.accessor('VEC3', UP) }] });
    file.json.meshes[0].weights = [0.5];
    file.json.nodes.push({ mesh: 0, weights: [2] });
    expect(boundsOf(await read(file))).to.deep.equal([0, 0, 0.5, 1, 1, 2]);
  });

  it('places each GPU instance', async () => {
    const file = new Gltf();
    const attributes = {
      TRANSLATION: file.accessor('VEC3', [0, 0, 0, 0, 0, 1]),
      SCALE: file.accessor('VEC3', [1, 1, 1, -3, 1, 1]),
    };
    const mesh = await read(
      file.square(
        {},
        { scale: [1, 1, 2], extensions: { EXT_mesh_gpu_instancing: { attributes } } },
      ),
    );
    expect(boundsOf(mesh)).to.deep.equal([-3, 0, 0, 1, 1, 2]);
    expect(sidesOf(mesh)).to.deep.equal([1, 1, 1, 1]);
  });

  it('takes the default scene, or nodes and meshes by name from any', async () => {
    const file = new Gltf();
    for (const [z, name] of ['other', 'skirt', 'body', 'hidden'].entries())
      file.square({}, { name, translation: [0, 0, z] });
    file.json.nodes[3].extensions = { KHR_node_visibility: { visible: false } };
    file.json.nodes.push({ name: 'dress', children: [1, 3] });
    file.json.meshes[2].name = 'skin';
    file.with({ scene: 1, scenes: [{ nodes: [0] }, { nodes: [4, 2] }] });
    const depths = async (...names) => [
      ...new Set((await read(file, named(...names))).positions.filter((_, n) => n % 3 === 2)),
    ];
    expect(await depths()).to.deep.equal([1, 2]);
    expect(await depths('dress')).to.deep.equal([1]);
    expect(await depths('skin', 'hidden', 'other')).to.deep.equal([0, 2, 3]);
  });

  it('fetches only the buffers and pictures that it needs, once each', async () => {
    const file = printedSquare('a%20b.png').with({
      buffers: [{}, { uri: 'walk.bin', byteLength: 4 }],
    });
    file.json.images.push({ uri: 'unused.png' });
    const beside = { 'ü.bin': file.binary, 'a%20b.png': await quarters() };
    const [cloth, body] = [{ names: [] }, { names: [], bare: true }];
    const all = await read(file.gltf('ü.bin'), { beside, choices: [cloth, body, cloth] });
    expect(all.asked).to.deep.equal(['ü.bin', 'a%20b.png']);
    expect(Object.keys(all.meshes[1])).to.deep.equal(['positions', 'indices']);
    expect((await read(file.gltf('ü.bin'), { beside, choices: [body] })).asked).to.deep.equal([
      'ü.bin',
    ]);
  });

  for (const method of ['draco', 'meshopt']) {
    it(`decodes ${method}, with no other decoder`, async () => {
      const mesh = await read(await compressed(printedSquare(await quarters(), 2).glb(), method));
      expect(mesh.asked).to.deep.equal([method]);
      expect(sidesOf(mesh)).to.deep.equal([1, 1]);
      const corners = [...mesh.indices].flatMap((i) => [
        ...mesh.positions.subarray(3 * i, 3 * i + 2),
      ]);
      expect(rounded(corners)).to.deep.equal(rounded(mesh.uvs.map((value) => 2 * value)));
      expect(boundsOf(mesh)).to.deep.equal([0, 0, 0, 2, 2, 0]);
    });
  }

  it('needs no decoder where the file has the data unpacked as well', async () => {
    const extensions = {
      KHR_draco_mesh_compression: { bufferView: 0, attributes: { POSITION: 0 } },
    };
    const file = new Gltf().square({ extensions });
    file.json.bufferViews[0].extensions = { EXT_meshopt_compression: {} };
    const { asked, positions } = await read(file);
    expect([asked, [...positions]]).to.deep.equal([[], SQUARE]);
  });
});

describe('glTF materials', () => {
  let png;
  before(async () => (png = await quarters()));
  const materialOf = async (file, options) => (await read(file, options)).palette[1];

  it('have their factors, sheen, wrap and transforms, and share a picture', async () => {
    const transform = { offset: [0.5, 0], rotation: 1, scale: [3, 4] };
    const file = printedSquare(png, 1, {
      alphaMode: 'MASK',
      emissiveFactor: [0.5, 0, 0],
      normalTexture: { index: 0, scale: 2, extensions: { KHR_texture_transform: transform } },
      extensions: {
        KHR_materials_sheen: { sheenColorFactor: [1, 0, 1], sheenRoughnessFactor: 0.5 },
        KHR_materials_emissive_strength: { emissiveStrength: 4 },
      },
    }).with({
      extensionsUsed: [
        'KHR_texture_transform',
        'KHR_materials_sheen',
        'KHR_materials_emissive_strength',
      ],
      textures: [{ source: 0, sampler: 0 }],
      samplers: [{ wrapS: 33071, wrapT: 33648 }],
    });
    const { maps, ...material } = await materialOf(file);
    expect(material).to.deep.include({
      name: 'print',
      alphaMode: 'MASK',
      normalScale: 2,
      emissive: [2, 0, 0],
    });
    expect(material.sheen).to.deep.equal({ color: [1, 0, 1], roughness: 0.5 });
    expect(maps.normal).to.deep.include({ transform, wrap: ['clamp-to-edge', 'mirror-repeat'] });
    expect(maps.normal.picture).to.equal(maps.color.picture);
    expect(maps.color.picture.bytes).to.deep.equal(png);
  });

  it("keep the colour map's set of UVs, and the maps that use it", async () => {
    const file = printedSquare(png, 1, { occlusionTexture: { index: 0 } });
    file.json.materials[0].pbrMetallicRoughness.baseColorTexture.texCoord = 1;
    file.json.meshes[0].primitives[0].attributes.TEXCOORD_1 = file.accessor(
      'VEC2',
      Array(8).fill(0.25),
    );
    const { uvs, palette } = await read(file);
    expect([...uvs.subarray(0, 2)]).to.deep.equal([0.25, 0.75]);
    expect(palette[1].maps).to.have.all.keys('color');
  });

  it('are read from specular-glossiness, with a WebP picture', async () => {
    const name = 'KHR_materials_pbrSpecularGlossiness';
    const glossy = {
      diffuseFactor: [0, 1, 0, 1],
      diffuseTexture: { index: 0 },
      glossinessFactor: 0.25,
    };
    const file = printedSquare(await quarters('image/webp')).with({
      materials: [{ extensions: { [name]: glossy } }],
      textures: [{ extensions: { EXT_texture_webp: { source: 0 } } }],
      extensionsUsed: [name, 'EXT_texture_webp'],
      extensionsRequired: [name, 'EXT_texture_webp'],
    });
    const material = await materialOf(file);
    expect(material).to.deep.include({ color: [0, 1, 0], metallic: 0, roughness: 0.75 });
    expect(material.maps.color.picture.mimeType).to.equal('image/webp');
  });

  it('do without a picture that is missing or cannot be decoded, and neither glow nor shine for it', async () => {
    const beside = { 'a.ktx2': [0xab, 75, 84, 88, 32], 'a.png': [60, 104] };
    for (const [uri, message] of [
      ['gone.png', /"gone.png".*not there/],
      ['a.ktx2', /KTX/],
      ['a.png', /not PNG/],
    ]) {
      const pbrMetallicRoughness = { metallicRoughnessTexture: { index: 0 } };
      const file = printedSquare(uri, 1, {
        pbrMetallicRoughness,
        emissiveFactor: [1, 1, 1],
        emissiveTexture: { index: 0 },
      });
      const { warnings, palette } = await read(file, { beside });
      const codes = ['missing-file', ...(uri in beside ? ['ignored'] : [])];
      expect(warnings.map(({ code }) => code)).to.deep.equal(codes);
      expect(warnings[0].message).to.match(message);
      expect(palette[1]).to.deep.include({ maps: {}, metallic: 0, emissive: [0, 0, 0] });
    }
  });

  it('names an extension and a set of UVs that it does not use, once each', async () => {
    const file = printedSquare(await quarters());
    expect((await read(file)).warnings).to.deep.equal([]);
    const { attributes } = file.json.meshes[0].primitives[0];
    attributes.TEXCOORD_1 = attributes.TEXCOORD_0;
    const extensionsUsed = ['KHR_texture_transform', 'KHR_materials_clearcoat'];
    const { warnings } = await read(file.with({ extensionsUsed }));
    expect(warnings.map(({ code }) => code)).to.deep.equal(['ignored', 'ignored']);
    expect(warnings[0].message).to.include('KHR_materials_clearcoat');
    expect(warnings[1].message).to.include('TEXCOORD_1');
  });
});
