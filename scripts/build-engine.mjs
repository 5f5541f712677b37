/** Writes the engine with its internals into `build`, for the commands in `bench`. */
import { bundleEngine } from './bundle-engine.mjs';
import './write-shaders.mjs';

// It is one file, which is all that `npm run bench -- --against` keeps of a commit.
await bundleEngine({ entryPoints: ['src/engine/internals.ts'], outfile: 'build/engine.js' });
