import { test } from 'vitest';
import { check } from '../support/check';
import { WEB } from '../support/project';

const hot = (name: string) => `updateDoc(doc(db, '${name}', 'all'), { n: increment(1) })`;

test('a suppression covers the statement or function below it, and what that reaches', () => {
  check(`${WEB}export function a() {
  // firebreak-ignore hot-document -- a staff tool
  ${hot('a')};
  ${hot('b')}; // => hot-document
}
/* firebreak-ignore */
export const c = () => ${hot('c')};
const helper = () => ${hot('d')};
// firebreak-ignore lost-update, hot-document -- its only caller
export const d = () => helper();
export const E = () => <p>
  {/* firebreak-ignore hot-document */}
  <a onClick={() => ${hot('e')}} />
</p>;`);
});

test('a write with another caller is still reported', () => {
  check(`${WEB}const helper = () => ${hot('d')}; // => hot-document
// firebreak-ignore hot-document // => directive
export const first = () => helper();
export const second = () => helper();`);
});

test('a whole file', () => {
  check(`// firebreak-ignore-file hot-document -- sample code\n${WEB}export const a = () => ${hot('a')};`);
});

test('malformed directives', () => {
  check(`${WEB}export function a(uid) {
  // firebreak-rate 30 // => directive
  // firebreak-rate fast/s // => directive
  // firebreak-rat 30/s // => directive
  // firebreak-ignore hot-documents // => directive
  // firebreak-ignore hot-document // => directive
  setDoc(doc(db, 'users', uid), {}); // => { rate: 0.0167 }
  log(); // firebreak-rate 30/s // => directive
  setDoc(doc(db, 'people', uid), {}); // => { rate: 0.0167 }
  // firebreak-rate 30/s // => directive
}`);
});

test('the same words in a string or in markup are no directive', () => {
  check(`${WEB}const help = \`
// firebreak-rate nonsense
\`;
export const A = () => <pre>
  // firebreak-rate nonsense
</pre>;`);
});
