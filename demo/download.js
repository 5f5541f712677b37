/** Hands a scene out: as links to its files, or as a whole page in a zip. */
import { create } from './page.js';

const DIST = new URL('../dist/', import.meta.url);

async function bytesAt(address) {
  const response = await fetch(address);
  if (!response.ok)
    throw new Error(`Could not fetch ${address}: the server said ${response.status}.`);
  return new Uint8Array(await response.arrayBuffer());
}

/** The element's script, those that it loads when a file needs them, and their licences. */
export async function packageFiles() {
  const script = new TextDecoder().decode(await bytesAt(new URL('cloth-sim.js', DIST)));
  const loaded = script.match(/(?<=import\("\.\/)[\w-]+\.js/g);
  return ['cloth-sim.js', ...loaded, 'THIRD-PARTY-NOTICES.txt'].map((name) => ({
    name,
    address: new URL(name, DIST).href,
  }));
}

export const linksTo = (files) =>
  files.flatMap(({ name, address, download = address }) => [
    create('a', { href: download, download: name }, name),
    ' ',
  ]);

const pageOf = (markup) => `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Cloth</title>
<link rel="icon" href="data:,">
<style>
  body { margin: 0; background: #f3eee4; font-family: system-ui, sans-serif; }
  cloth-sim { width: 100%; height: 100svh; }
</style>

${markup}
</html>
`;

export async function zipOf(markup, files) {
  const { strToU8, zipSync } = await import('../node_modules/fflate/esm/browser.js');
  const entries = [...files, ...(await packageFiles())].map(
    async ({ name, address, download = address }) => [name, await bytesAt(download)],
  );
  const contents = Object.fromEntries(await Promise.all(entries));
  const zip = zipSync({ 'index.html': strToU8(pageOf(markup)), ...contents });
  return new Blob([zip], { type: 'application/zip' });
}
