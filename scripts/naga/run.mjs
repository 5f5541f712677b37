/** Compiles every shader with naga, which is Firefox's compiler. Deno's WebGPU has it too. */
import { spawnSync } from 'node:child_process';
import '../install-browser.mjs';
import { softwareDriver } from '../vulkan.mjs';

// It is 100 MB, so it is fetched when it is needed, and is no dependency of the package's build.
const command = 'npx --yes deno@2.8.0 run --no-config --unstable-webgpu scripts/naga/compile.mjs';
const env = { ...process.env, ...softwareDriver(), DENO_NO_UPDATE_CHECK: '1' };
process.exitCode = spawnSync(command, { shell: true, env, stdio: 'inherit' }).status ?? 1;
