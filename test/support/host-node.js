/** What `#host` is in Node. `host-browser.js` has the same names. */
import { readFile } from 'node:fs/promises';
import draco from 'draco3dgltf';
import validator from 'gltf-validator';

export { gpu } from '../../bench/device.mjs';

export const readAsset = async (url) => new Uint8Array(await readFile(url));

/** `kind` is 'Encoder' or 'Decoder'. */
export const dracoModule = (kind) => draco[`create${kind}Module`]();

export const gltfValidator = () => validator;
