/** Serves the demo on this machine only, on `PORT` or else the first free port from 8000. */
import { startDevServer } from '@web/dev-server';

const hostname = '127.0.0.1';
const toDemo = (context, next) => (context.path === '/' ? context.redirect('/demo/') : next());

const { config } = await startDevServer({
  config: { hostname, port: Number(process.env.PORT) || undefined, middleware: [toDemo] },
  readCliArgs: false,
  readFileConfig: false,
  logStartMessage: false,
});
console.log(`The demo is at http://${hostname}:${config.port}/demo/`);
