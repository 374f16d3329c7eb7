import { expect, test } from 'vitest';
import { fixed } from '../support/fix';
import { WEB } from '../support/project';

const WRITE = "updateDoc(doc(db, 'stats/all'), { n: increment(1) })";
const DIRECTIVE = 'firebreak-ignore hot-document -- why this is fine';
const after = (name: string, text: string) => fixed({ [name]: text }, 'suppress').text;

test('goes above the statement, in its indentation and line ends', () => {
  const app = `${WEB}export function run() {\n\treturn ${WRITE};\n}\n`.replaceAll('\n', '\r\n');
  expect(after('app.js', app)).toBe(app.replace('\treturn', `\t// ${DIRECTIVE}\r\n\treturn`));
});

test('is a block comment inside JSX', () => {
  const app = `${WEB}export const Button = () => (\n  <button onClick={() => ${WRITE}} />\n);\n`;
  expect(after('app.jsx', app)).toContain(`() => /* ${DIRECTIVE} */ updateDoc(`);
});

test('works in the script and in a handler of a component', () => {
  expect(
    after(
      'A.vue',
      `<script setup>\n${WEB}const run = () => ${WRITE};\n</script>\n<template><a @click="run" /></template>`,
    ),
  ).toContain(`// ${DIRECTIVE}\nconst run`);
  expect(after('B.vue', `<script setup>\n${WEB}</script>\n<template>\n<a @click="${WRITE}" /></template>`)).toContain(
    `"/* ${DIRECTIVE} */ updateDoc`,
  );
});
