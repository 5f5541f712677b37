/** Looks into a model's file, for what the demo's controls show. The element does the real reading. */

/** The JSON of a GLB file, and its binary chunk. */
async function chunksOf(glb) {
  const length = new DataView(await glb.slice(12, 16).arrayBuffer()).getUint32(0, true);
  return { json: JSON.parse(await glb.slice(20, 20 + length).text()), bin: glb.slice(28 + length) };
}

async function namesIn(file) {
  const head = await file.slice(0, 64).text();
  if (/^(glTF|\s*\{)/.test(head)) {
    const json = head.startsWith('glTF')
      ? (await chunksOf(file)).json
      : JSON.parse(await file.text());
    const { nodes = [], materials = [] } = json;
    const named = (all) => all.flatMap(({ name }) => name || []);
    return [named(nodes.filter((node) => 'mesh' in node)), named(materials)];
  }
  const text = await file.text();
  return [/^[og][ \t]+(.*\S)/gm, /^usemtl[ \t]+(.*\S)/gm].map((pattern) =>
    Array.from(text.matchAll(pattern), ([, name]) => name),
  );
}

/** The values for `mesh` that divide a file which has loaded: a list of its meshes, and one of its materials. */
export async function partsIn(file) {
  const [meshes, materials] = (await namesIn(file)).map((names) => [...new Set(names)]);
  return [meshes, materials.map((name) => `material(${name})`)].filter(({ length }) => length > 1);
}

/** The colour that most of a small copy of the picture has, from 0 to 255. */
async function commonestIn(picture) {
  const context = new OffscreenCanvas(24, 24).getContext('2d');
  context.drawImage(await createImageBitmap(picture), 0, 0, 24, 24);
  const { data } = context.getImageData(0, 0, 24, 24);
  const pixels = Array.from({ length: 24 * 24 }, (_, n) => [...data.subarray(4 * n, 4 * n + 3)]);
  const alike = Map.groupBy(pixels, (pixel) => pixel.map((value) => value >> 4).join());
  const [most] = [...alike.values()].sort((a, b) => b.length - a.length);
  return most[most.length >> 1];
}

/** The main colour of a loaded cloth's first material, as a colour input takes it. */
export async function colorOf(cloth) {
  const { json, bin } = await chunksOf(await cloth.export('glb'));
  const { baseColorFactor = [1, 1, 1], baseColorTexture } = json.materials[0].pbrMetallicRoughness;
  let tint = [255, 255, 255];
  if (baseColorTexture) {
    const { bufferView } = json.images[json.textures[baseColorTexture.index].source];
    const { byteOffset = 0, byteLength } = json.bufferViews[bufferView];
    tint = await commonestIn(bin.slice(byteOffset, byteOffset + byteLength));
  }
  const encoded = (linear) =>
    linear < 0.0031 ? 12.92 * linear : 1.055 * linear ** (1 / 2.4) - 0.055;
  const bytes = tint.map((value, k) => Math.round(value * encoded(baseColorFactor[k])));
  return `#${bytes.map((byte) => byte.toString(16).padStart(2, '0')).join('')}`;
}
