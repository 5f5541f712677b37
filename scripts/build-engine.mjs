/** Writes the engine with its internals into `build`, for the commands in `bench`. */
import { bundleEngine } from './bundle-engine.mjs';
import { ifChanged } from './fingerprint.mjs';
import './write-shaders.mjs';

// It is one file, which is all that `npm run bench -- --against` keeps of a commit.
const outfile = 'build/engine.js';

await ifChanged('internals', { inputs: ['src', 'tsconfig.json'], outputs: () => [outfile] }, () =>
  bundleEngine({ entryPoints: ['src/engine/internals.ts'], outfile }),
);

const drawing = 'build/drawing.js';

await ifChanged('drawing', { inputs: ['src', 'tsconfig.json'], outputs: () => [drawing] }, () =>
  bundleEngine({ entryPoints: ['src/render/internals.ts'], outfile: drawing }),
);
