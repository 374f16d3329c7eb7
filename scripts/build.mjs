import { writeFileSync } from 'node:fs';
import { build } from 'esbuild';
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

const { metafile } = await build({
  ...options,
  entryPoints: { cli: 'server/src/cli/main.ts', extension: 'client/src/extension.ts' },
  outdir: 'dist',
  minify: !forDebugging,
  sourcemap: forDebugging,
  metafile: true,
  plugins: [trimTypeScript],
});
await build({ ...options, entryPoints: ['typescript'], outfile: 'dist/typescript.js', minify: true });
writeFileSync('dist/third-party-notices.txt', thirdPartyNotices(Object.keys(metafile.inputs)));

await build({ ...options, entryPoints: ['server/src/workspace/config.ts'], outfile: 'out/config.cjs' });
const { default: config } = await import('../out/config.cjs');
writeFileSync('dist/firebreak.schema.json', `${JSON.stringify(config.configJsonSchema(), null, 2)}\n`);
