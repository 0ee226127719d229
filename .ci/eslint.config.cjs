const js = require('@eslint/js');
const globals = require('globals');

// The drawing test declares `scene` and `programs` in the page, ahead of its script.
module.exports = [
  js.configs.recommended,
  { languageOptions: { sourceType: 'script', globals: { ...globals.browser, scene: 'readonly', programs: 'readonly' } } },
];
