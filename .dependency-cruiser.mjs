import { allowedFor, LAYERS } from './scripts/layers.mjs';

const rule = (name, from, to) => ({ name, severity: 'error', from, to });
const folders = LAYERS.flat();

export default {
  forbidden: [
    rule('circle', {}, { circular: true }),
    ...folders.map((folder) =>
      rule(
        `layer-of-${folder}`,
        { path: `^src/${folder}/` },
        { path: '^(src|workers)/', pathNot: `^src/(${allowedFor(folder).join('|')})/` },
      ),
    ),
    rule('in-no-layer', {}, { path: '^src/', pathNot: `^src/(${folders.join('|')})/` }),
    rule('worker-has-no-dom', { path: '^workers/' }, { path: '^src/element/' }),
  ],
  options: { tsPreCompilationDeps: true, doNotFollow: 'node_modules' },
};
