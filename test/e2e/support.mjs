/** A real browser and plain servers, for tests that use the built package as a page does. */
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright';
import { launchOptions } from '../../scripts/browser.mjs';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css' };

export const launch = (options) => chromium.launch(launchOptions(options));

/** Serves `root` on a free local port. `pages` maps paths to contents, and comes first. */
export async function serve({ root = ROOT, pages = {}, headers = {} } = {}) {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, 'http://127.0.0.1');
    const path = pathname.endsWith('/') ? `${pathname}index.html` : pathname;
    const body = pages[path] ?? (await readFile(join(root, path)).catch(() => undefined));
    const type = TYPES[extname(path)] ?? 'application/octet-stream';
    response.writeHead(body === undefined ? 404 : 200, { 'content-type': type, ...headers });
    response.end(body);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  return { origin: `http://127.0.0.1:${server.address().port}`, close };
}

/** Opens `url` in a page that closes with the test. `problems` gathers its errors and warnings. */
export async function visit(t, browser, url) {
  const page = await browser.newPage({ viewport: { width: 320, height: 240 } });
  t.after(() => page.close());
  page.setDefaultTimeout(180_000);
  const problems = [];
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (message) => {
    const isProblem = ['error', 'warning'].includes(message.type());
    if (isProblem && !message.location().url.endsWith('favicon.ico')) problems.push(message.text());
  });
  await page.goto(url);
  return { page, problems };
}

/** An OBJ file of a level rhombus of `n` by `n` vertices. Its even triangles need the fewest guards. */
export function gridObj(n, side) {
  const lines = [];
  for (let i = 0; i < n * n; i++) {
    const [column, row] = [i % n, Math.floor(i / n)].map((count) => (side * count) / n);
    lines.push(`v ${column + row / 2} 0 ${row * Math.sqrt(0.75)}`);
  }
  for (let i = 1; i <= n * (n - 1); i++) {
    if (i % n > 0) lines.push(`f ${i} ${i + n} ${i + 1}`, `f ${i + 1} ${i + n} ${i + n + 1}`);
  }
  return lines.join('\n');
}
