import { fileURLToPath } from 'node:url';
import { rollup } from 'rollup';
import { readDecoder } from './bundle-engine.mjs';
import { compile, minify } from './plugins.mjs';

const installed = (path) => fileURLToPath(import.meta.resolve(path));

/** In a browser, optional code runs in a worker of its own, so the main script has none of it. */
const nestTasks = {
  name: 'nest-tasks',
  resolveId(source) {
    if (!source.endsWith('/optional/run.ts')) return null;
    return this.resolve('workers/optional/run-nested.ts');
  },
};

/** A classic script, which leaves its exports in the global `name`. */
async function bundle(input, { name, leftOut } = {}) {
  const plugins = [nestTasks, ...compile(leftOut)];
  const build = await rollup({ input, plugins, external: /^node:/ });
  const { output } = await build.generate({ format: 'iife', name, plugins: [minify()] });
  await build.close();
  return output[0].code;
}

async function decoder(name) {
  const { factory, script, wasm } = await readDecoder(name);
  return `${script};var ${name}={create:${factory},wasm:"${wasm}"}`;
}

/** Each of the optional ones becomes the chunk `cloth-sim-NAME.js`. */
const SCRIPTS = {
  'worker-source': () => bundle('workers/cloth.worker.ts', { leftOut: 'src/formats/gltf/' }),
  'optional-source/gltf': () => bundle('workers/optional/gltf.worker.ts'),
  'optional-source/obj': () => bundle('workers/optional/obj.worker.ts'),
  'optional-source/prepare': () =>
    bundle('workers/optional/prepare.worker.ts', { leftOut: 'src/formats/gltf/' }),
  'optional-source/sewing': () =>
    bundle('workers/optional/sewing.worker.ts', { leftOut: 'src/formats/gltf/' }),
  'optional-source/meshopt': () => bundle(installed('meshoptimizer/decoder'), { name: 'meshopt' }),
  'optional-source/pictures': () => bundle('workers/optional/pictures.worker.ts'),
  'optional-source/basis': () => decoder('basis'),
  'optional-source/draco': () => decoder('draco'),
};

/** Offers the text of each script that runs in a worker as a module. */
export function inlineScripts() {
  return {
    name: 'inline-scripts',
    resolveId: (source) => (Object.hasOwn(SCRIPTS, source) ? `\0${source}` : null),
    async load(id) {
      const make = id.startsWith('\0') && SCRIPTS[id.slice(1)];
      return make ? `export default ${JSON.stringify(await make())};` : null;
    },
  };
}
