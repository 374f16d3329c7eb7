import { writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { keepApart, KEPT_APART } from './kept-apart.mjs';
import { thirdPartyNotices } from './notices.mjs';
import { trimTypeScript } from './trim-typescript.mjs';

const options = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  // jsonc-parser's CommonJS entry requires its parts in a way that cannot be bundled.
  mainFields: ['module', 'main'],
  external: ['vscode'],
  logLevel: 'warning',
};
const forDebugging = process.argv.includes('--debug');

const shipped = { ...options, outdir: 'dist', minify: true, metafile: true };
const bundles = await Promise.all([
  build({
    ...shipped,
    entryPoints: { cli: 'server/src/cli/main.ts', extension: 'client/src/extension.ts' },
    minify: !forDebugging,
    sourcemap: forDebugging,
    plugins: [keepApart, trimTypeScript],
  }),
  build({ ...shipped, entryPoints: KEPT_APART }),
]);
const inputs = bundles.flatMap(({ metafile }) => Object.keys(metafile.inputs));
writeFileSync('dist/third-party-notices.txt', thirdPartyNotices(inputs));

await build({ ...options, entryPoints: ['server/src/workspace/config.ts'], outfile: 'out/config.cjs' });
const { default: config } = await import('../out/config.cjs');
writeFileSync('dist/firebreak.schema.json', `${JSON.stringify(config.configJsonSchema(), null, 2)}\n`);
