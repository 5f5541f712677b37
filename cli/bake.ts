import { constants } from 'node:fs';
import { access, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { requestDevice } from '../src/engine/index.ts';
import { RunningCloth } from '../src/engine/running-cloth.ts';
import { decodeText } from '../src/formats/text.ts';
import { messageOf } from '../src/scene/errors.ts';
import type { ExportOptions } from '../src/scene/reports.ts';
import { describePage } from './page.ts';
import type { Terminal } from './terminal.ts';

const failing = (advice: string) => (cause: unknown) => {
  throw new Error(`${advice} (${messageOf(cause)})`, { cause });
};

async function openDevice(): Promise<GPUDevice> {
  const { create } = await import('webgpu').catch(
    failing(
      'Baking needs the package "webgpu". Install it beside cloth-sim, with: npm install webgpu',
    ),
  );
  return requestDevice(create([])).catch(
    failing(
      "WebGPU found no adapter. Install your GPU's driver, or on Linux a Vulkan loader with Mesa's lavapipe, which runs on the CPU.",
    ),
  );
}

/** The file appears whole or not at all. */
async function replaceFile(path: string, bytes: Uint8Array): Promise<void> {
  const partial = `${path}.${process.pid}.partial`;
  try {
    await writeFile(partial, bytes);
    await rename(partial, path);
  } finally {
    await rm(partial, { force: true });
  }
}

/** Returns the size of the file. */
export async function bake(
  page: string,
  output: string,
  options: ExportOptions,
  terminal: Terminal,
): Promise<number> {
  const html = decodeText(await readFile(page).catch(failing(`Could not read ${page}.`)));
  const description = describePage(html, pathToFileURL(page), terminal.note);
  if (!description)
    throw new Error(`${page} has no <cloth-sim>. One that a script adds cannot be baked.`);
  await access(dirname(output), constants.W_OK).catch(
    failing(`Could not write to the folder of ${output}.`),
  );
  const listeners = {
    onProgress: terminal.progress,
    onWarning: ({ message }: { message: string }) => terminal.note(message),
  };
  const cloth = await RunningCloth.create(await openDevice(), description, listeners, {
    isDrawn: options.colliders,
  });
  const bytes = new Uint8Array(await (await cloth.export('glb', options)).arrayBuffer());
  await replaceFile(output, bytes).catch(failing(`Could not write ${output}.`));
  return bytes.length;
}
