/** What `#host` is in a browser. `host-node.js` has the same names. */
export const { gpu } = navigator;

export const readAsset = async (url) => new Uint8Array(await (await fetch(url)).arrayBuffer());

/** Runs a library's classic script, and gives its variable `name`. */
async function classic(path, name) {
  const source = await (await fetch(`/node_modules/${path}`)).text();
  return new Function('exports', `${source};return ${name}`)({});
}

/** `kind` is 'Encoder' or 'Decoder'. */
export async function dracoModule(kind) {
  const script = `draco3dgltf/draco_${kind.toLowerCase()}_gltf_nodejs.js`;
  const create = await classic(script, `Draco${kind}Module`);
  return create({ locateFile: (file) => `/node_modules/draco3dgltf/${file}` });
}

let validator;

export const gltfValidator = () =>
  (validator ??= classic('gltf-validator/gltf_validator.dart.js', 'exports'));
