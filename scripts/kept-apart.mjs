/** Large packages that few commands need, by the file in dist/ that holds each. Node reads all of a bundle to start it. */
export const KEPT_APART = {
  encodings: 'encoding-sniffer',
  protocol: 'vscode-languageserver/node',
  typescript: 'typescript',
};

/** An esbuild plugin. The compiler is kept apart only where `require` asks for it; an import gets the trimmed one. */
export const keepApart = {
  name: 'keep-apart',
  setup(build) {
    for (const [file, specifier] of Object.entries(KEPT_APART)) {
      const filter = new RegExp(`^${specifier.split('/')[0]}(/node)?$`);
      build.onResolve({ filter }, ({ kind }) =>
        specifier !== 'typescript' || kind === 'require-call' ? { path: `./${file}.js`, external: true } : undefined,
      );
    }
  },
};
