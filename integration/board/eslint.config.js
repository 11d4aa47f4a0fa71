import {createRequire} from 'node:module';

const js = createRequire(new URL('../../bin/board-linters/', import.meta.url))('@eslint/js');

const noMarkup = 'Text from workers must never be parsed as markup: describe elements with h.';

export default [js.configs.recommended, {
  rules: {
    'no-undef': 'off', // tsc knows the browser's names
    'array-callback-return': 'error',
    'eqeqeq': ['error', 'always', {null: 'ignore'}],
    'no-console': 'error',
    'no-duplicate-imports': 'error',
    'no-eval': 'error',
    'no-new-func': 'error',
    'no-restricted-properties': ['error',
      ...['innerHTML', 'outerHTML', 'insertAdjacentHTML', 'setHTMLUnsafe'].map(property => ({property, message: noMarkup}))],
    'no-shadow': 'error',
    'no-throw-literal': 'error',
    'no-unused-expressions': 'error',
    'no-var': 'error',
    'prefer-const': ['error', {destructuring: 'all'}],
  },
}];
