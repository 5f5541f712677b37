import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

const IN_BROWSER = ['test/element/**', 'test/**/*.browser.test.js', 'test/support/element.js'];
const webgpu = Object.fromEntries(
  Object.entries(globals.browser).filter(([name]) => name.startsWith('GPU')),
);

export default defineConfig(
  // The app has the types of an installed package, so its own test checks it.
  { ignores: ['dist', 'build', 'src/generated', 'test/package/app'] },
  js.configs.recommended,
  {
    files: ['**/*.ts'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
  },
  { files: ['**/*.mjs'], languageOptions: { globals: globals.node } },
  {
    files: ['demo/**/*.{js,jsx}'],
    languageOptions: { globals: globals.browser, parserOptions: { ecmaFeatures: { jsx: true } } },
  },
  { files: ['bench/**/*.mjs'], languageOptions: { globals: webgpu } },
  {
    files: ['test/**/*.js'],
    languageOptions: {
      globals: { ...globals['shared-node-browser'], ...webgpu, ...globals.mocha },
    },
  },
  {
    files: ['test/**/*.js'],
    ignores: IN_BROWSER,
    languageOptions: { globals: globals.nodeBuiltin },
  },
  { files: IN_BROWSER, languageOptions: { globals: globals.browser } },
  {
    // Below the element, nothing touches the DOM, so that the engine also runs in Node.
    files: ['src/**/*.ts'],
    ignores: ['src/element/**', 'src/index.ts'],
    rules: { 'no-restricted-globals': ['error', 'window', 'document', 'navigator', 'self'] },
  },
);
