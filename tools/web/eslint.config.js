// For all of the repository's JavaScript and TypeScript. .ci/check-web runs it from the top folder.

import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default defineConfig(
  js.configs.recommended,
  { linterOptions: { reportUnusedDisableDirectives: 'error' }, rules: { eqeqeq: 'error' } },
  { files: ['**/*.{js,cjs,mjs}'], ignores: ['tests/drawing/*.js'], languageOptions: { globals: globals.node } },
  {
    // The drawing test declares `scene` and `programs` in the page, ahead of its script.
    files: ['tests/drawing/*.js'],
    languageOptions: { sourceType: 'script', globals: { ...globals.browser, scene: 'readonly', programs: 'readonly' } },
  },
  {
    files: ['tests/**/webgpu*.mjs'],
    languageOptions: { globals: { GPUBufferUsage: 'readonly', GPUMapMode: 'readonly', GPUTextureUsage: 'readonly' } },
  },
  {
    files: ['**/*.{ts,cts,mts}'],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/no-floating-promises': [
        'error',
        {
          allowForKnownSafeCalls: [
            { from: 'package', package: 'node:test', name: ['describe', 'it', 'suite', 'test'] },
          ],
        },
      ],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
    },
  },
);
