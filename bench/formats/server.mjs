import { createServer } from 'node:http';

/** Calls `use` with the address of a server whose files `read` gives. */
export async function withServer(read, use) {
  const server = createServer(async ({ url }, response) => {
    const body = await read(decodeURIComponent(url)).catch(() => undefined);
    response.writeHead(body ? 200 : 404).end(body);
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  try {
    return await use(`http://127.0.0.1:${server.address().port}`);
  } finally {
    server.close();
    server.closeAllConnections();
  }
}
