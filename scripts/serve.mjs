/** Serves the demo on this machine only, on `PORT` or else the first free port from 8000. */
import { startDevServer } from '@web/dev-server';
import { build } from 'esbuild';

const hostname = '127.0.0.1';
const toDemo = (context, next) => (context.path === '/' ? context.redirect('/demo/') : next());

/** The examples for three.js import packages by name, as an app with a bundler does. */
async function bundleExamples(context, next) {
  if (!/^\/demo\/three\/\w+\.jsx?$/.test(context.path)) return next();
  const { outputFiles } = await build({
    entryPoints: [`.${context.path}`],
    bundle: true,
    format: 'esm',
    jsx: 'automatic',
    external: ['node:*'],
    write: false,
  });
  Object.assign(context, { type: 'js', body: outputFiles[0].text });
}

const { config } = await startDevServer({
  config: {
    hostname,
    port: Number(process.env.PORT) || undefined,
    // The guides link to the manual, which a browser would otherwise save and not show.
    mimeTypes: { '**/*.md': 'txt' },
    middleware: [toDemo, bundleExamples],
  },
  readCliArgs: false,
  readFileConfig: false,
  logStartMessage: false,
});
console.log(`The demo is at http://${hostname}:${config.port}/demo/`);
