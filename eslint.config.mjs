import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';

// Data flows from left to right, and a layer imports only from those on its left.
const LAYERS = ['workspace', 'facts', 'model', 'rules', 'fixes', 'report'];
const FRONT_ENDS = ['lsp', 'cli', 'client'];

const editorApi = { regex: '^vscode(-languageclient(/.*)?)?$', message: 'Only client/ knows VS Code.' };
const protocol = { regex: '^vscode-(languageserver|jsonrpc)', message: 'Only lsp/ knows the protocol.' };
const fileSystem = { regex: '^(node:)?fs(/promises)?$', message: "The engine's only I/O is in workspace/." };
const layers = (names, prefix = '../') => ({
  regex: `^(${prefix.replaceAll('.', '\\.')})+(${names.join('|')})(/|$)`,
  message: `Imports point only up the list: ${LAYERS.join(' < ')} < engine.ts < lsp, cli.`,
});
const restrict = (files, patterns) => ({ files, rules: { 'no-restricted-imports': ['error', { patterns }] } });

function restrictLayer(layer, index) {
  const below = layers([...LAYERS.slice(index + 1), 'engine', ...FRONT_ENDS]);
  const io = layer === 'workspace' ? [] : [fileSystem];
  return restrict([`server/src/${layer}/**`], [below, editorApi, protocol, ...io]);
}

export default defineConfig(
  globalIgnores(['dist', 'out', '.tools', '.vscode-test', 'examples', '**/fixtures']),
  js.configs.recommended,
  tseslint.configs.recommended,
  { languageOptions: { globals: globals.node }, rules: { eqeqeq: 'error' } },
  { files: ['**/*.cjs'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  {
    files: ['client/src/**', 'server/src/**'],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-misused-promises': 'error',
      '@typescript-eslint/await-thenable': 'error',
    },
  },
  LAYERS.map(restrictLayer),
  restrict(['server/src/*.ts'], [layers(FRONT_ENDS, './'), editorApi, protocol, fileSystem]),
  restrict(['server/src/lsp/**'], [layers(['cli', 'client']), editorApi]),
  restrict(['server/src/cli/**'], [layers(['lsp(?!/server$)', 'client']), editorApi, protocol]),
  restrict(
    ['client/src/**'],
    [
      protocol,
      {
        regex: '/server/src/(?!(lsp/messages|lsp/escape|workspace/source-extensions)$)',
        message: 'The client does no analysis: ask the server.',
      },
    ],
  ),
);
