import { expect, test } from 'vitest';
import { Engine } from '../../server/src/engine';
import { lensesIn } from '../../server/src/report/lens';
import { check } from '../support/check';
import { ADMIN, folderWith, WEB } from '../support/project';

// One user's rate on their own document shows how often the entry point runs.
const ACTION = 0.0167;
const VIEW = 0.0333;
const INPUT = 5;
const CLIENT = `${WEB}import { getAuth } from 'firebase/auth';
export const save = () => setDoc(doc(db, 'users', getAuth().currentUser.uid), {});`;
const SERVER = `${ADMIN}export const save = () => db.collection('users').doc(session.uid).set({});`;

function runs(sdk: string, name: string, code: string, rate: number | null, basis = 'assumed', more = {}) {
  check({ 'save.ts': `${sdk} // => { rate: ${rate}, basis: '${basis}' }`, [name]: code, ...more }, []);
}

const SAVE = `import { save } from './save';\n`;

test.each([
  ['no known caller', ``, ACTION],
  ['click', `export const A = () => <a onClick={save} />;`, ACTION],
  ['text field', `export const A = () => <input onChange={() => save()} />;`, INPUT],
  ['file field', `export const A = () => <input type="file" onChange={() => save()} />;`, ACTION],
  [
    'function kept for later by an effect',
    `import { useEffect } from 'react'; export function A({ keep }) { useEffect(() => { keep(() => () => save()); }); }`,
    ACTION,
  ],
  ['select', `export const A = () => <select onChange={() => save()} />;`, ACTION],
  ['effect', `import { useEffect } from 'react'; export function A() { useEffect(() => { save(); }, []); }`, VIEW],
  [
    'effect on typed state',
    `import { useEffect, useState } from 'react'; export function A() { const [text, setText] = useState(''); useEffect(() => { save(); }, [text]); return <input onChange={(e) => setText(e.target.value)} />; }`,
    INPUT,
  ],
  [
    'callback hook',
    `import * as React from 'react'; export function A() { const move = React.useCallback(() => save(), []); return <a onMouseMove={move} />; }`,
    INPUT,
  ],
  [
    'custom hook',
    `const useSaver = () => ({ go: () => save() }); export function A() { const { go } = useSaver(); return <a onScroll={go} />; }`,
    INPUT,
  ],
  [
    'thunk',
    `const thunk = () => async (dispatch) => save(); export const A = ({ dispatch }) => <a onScroll={() => dispatch(thunk())} />;`,
    INPUT,
  ],
  ['DOM listener', `document.addEventListener('pointermove', save);`, INPUT],
  ['one key', `document.addEventListener('keydown', (event) => { if (event.key === 'Enter') save(); });`, ACTION],
  ['DOM property', `document.body.onscroll = () => save();`, INPUT],
  ['page load', `document.title = ''; save();`, VIEW],
  ['debounce', `import debounce from 'lodash/debounce'; window.addEventListener('input', debounce(save, 2000));`, 0.5],
  [
    'home-made debounce',
    `let t; window.addEventListener('input', () => { clearTimeout(t); t = setTimeout(save, 4000); });`,
    0.25,
  ],
  [
    'home-made throttle',
    `let last = 0; window.addEventListener('scroll', () => { if (Date.now() - last < 500) return; last = Date.now(); save(); });`,
    2,
  ],
  [
    'stream',
    `import { fromEvent, throttleTime } from 'rxjs'; fromEvent(window, 'scroll').pipe(throttleTime(1000)).subscribe(() => save());`,
    1,
  ],
  ['Angular mount', `export class A { ngOnInit() { save(); } }`, VIEW],
  ['Angular host listener', `export class A { @HostListener('window:scroll') moved() { save(); } }`, INPUT],
  [
    'Angular template',
    `@Component({ template: '<input (keyup)="typed($event)">' }) export class A { typed() { save(); } }`,
    INPUT,
  ],
  [
    "a component's choice",
    `@Component({ template: '<pick-one (selectionChange)="chose()">' }) export class A { chose() { save(); } }`,
    ACTION,
  ],
  ['bound handler', `window.addEventListener('scroll', save.bind(null, 1));`, INPUT],
  ['several events', `$('#a').on('change keyup', () => save());`, INPUT],
  ["jQuery's method", `$(window).scroll(() => save());`, INPUT],
  [
    'wait first',
    `import { throttle } from 'throttle-debounce'; window.addEventListener('input', throttle(2000, save));`,
    0.5,
  ],
  [
    'throttle by a flag',
    `let waits; window.addEventListener('input', () => { if (waits) return; waits = true; setTimeout(() => { waits = false; save(); }, 4000); });`,
    0.25,
  ],
  [
    'method that is debounced in its place',
    `import { debounce } from 'lodash'; export class A { constructor() { this.go = debounce(this.go, 2000); window.addEventListener('input', () => this.go()); } go() { save(); } }`,
    0.5,
  ],
  [
    'last tick',
    `let left = 9; const t = setInterval(() => { if (--left) return; clearInterval(t); save(); }, 100);`,
    ACTION,
  ],
  ['Angular constructor', `@Component({}) export class A { constructor() { save(); } }`, VIEW],
  ['a moving caret', `export const start = () => document.addEventListener('selectionchange', save);`, INPUT],
])('client: %s', (_, code, rate) => runs(CLIENT, 'a.tsx', SAVE + code, rate));

test.each([
  ['every fiftieth tick', `let n = 0; setInterval(() => { if (++n % 50 === 0) save(); }, 100);`, 0.2],
  [
    'frames that count the time',
    `let last = 0; const draw = (now) => { if (now - last > 2000) save(); requestAnimationFrame(draw); }; requestAnimationFrame(draw);`,
    0.5,
  ],
  ['default period', `const start = ({ every = 250 } = {}) => setInterval(save, every); start();`, 4],
  ['passed arguments', `setInterval((run) => run(), 500, save);`, 2],
  ['interval', `const SECOND = 1000; export const start = () => setInterval(save, SECOND / 4);`, 4],
  [
    'timeout that sets itself again',
    `function tick() { save(); setTimeout(tick, 200); } export const start = () => tick();`,
    5,
  ],
  [
    'loop that sleeps',
    `export async function poll() { while (true) { await save(); await new Promise((done) => setTimeout(done, 250)); } }`,
    4,
  ],
  ['animation frame', `function frame() { save(); requestAnimationFrame(() => frame()); } frame();`, 60],
  ['stream', `import { interval } from 'rxjs'; interval(500).subscribe(save);`, 2],
])('client timer: %s', (_, code, rate) => runs(CLIENT, 'a.ts', SAVE + code, rate, 'derived'));

test('waiting and retrying with a timeout is no timer', () => {
  runs(
    CLIENT,
    'a.ts',
    `${SAVE}export function start() { if (!window.ready) { setTimeout(start, 50); return; } save(); }`,
    ACTION,
  );
  runs(
    CLIENT,
    'a.ts',
    `${SAVE}export async function start() { try { await save(); } catch { setTimeout(start, 50); } }`,
    ACTION,
  );
});

test('a timer whose period is not constant has an unknown rate', () => {
  runs(CLIENT, 'a.ts', `${SAVE}export const start = (ms) => setInterval(save, ms);`, null, 'unknown');
});

test.each([
  [
    'Vue setup',
    'A.vue',
    `<template><a @scroll.passive="save()" /></template>\n<script setup lang="ts">${SAVE}</script>`,
    INPUT,
  ],
  [
    'Vue options',
    'A.vue',
    `<template><input v-on:input="typed"></template><script>${SAVE}export default { methods: { typed() { save(); } } }</script>`,
    INPUT,
  ],
  [
    'Vue mounted',
    'A.vue',
    `<script>${SAVE}export default { mounted() { this.go(); }, methods: { go() { save(); } } }</script>`,
    VIEW,
  ],
  [
    'Svelte 4',
    'A.svelte',
    `<script>${SAVE}</script>\n{#if a > b}<a on:mousemove|once={() => { if (a > b) save(); }} />{/if}`,
    INPUT,
  ],
  [
    'Svelte 5',
    'A.svelte',
    `<script>${SAVE}import { onMount } from 'svelte'; onMount(save);</script><a onclick={save} />`,
    0.05,
  ],
  [
    'Astro front matter',
    'a.astro',
    `---\r\n${SAVE}const tag: string = '<script>';\r\nawait save()\r\n---\r\n<a />`,
    VIEW,
  ],
  ['Astro script', 'a.astro', `---\n---\n<a /><script>${SAVE}addEventListener('scroll', save);</script>`, INPUT],
  [
    'HTML',
    'a.html',
    `<body onload="go()"><script type="module">import { save } from './save.js'; function go() { save(); }</script>`,
    VIEW,
  ],
])('template: %s', (_, name, code, rate) => runs(CLIENT, name, code, rate));

test('Astro runs front matter for each view, also with a server SDK', () => {
  runs(SERVER, 'a.astro', `---\n${SAVE}await save();\n---\n<a />`, VIEW);
});

test('an Angular template in a file of its own', () => {
  const component = `${SAVE}@Component({ templateUrl: './a.html' }) export class A { typed() { save(); } }`;
  runs(CLIENT, 'a.ts', component, INPUT, 'assumed', { 'a.html': `<input (input)="typed()">` });
});

test('positions in a component are those of its file', () => {
  const [write] = check({
    'A.vue': `<!-- <script>broken(</script> -->
<template><p>😀 {{ a < b }}</p></template>
<script type="application/ld+json">{ "a": 1 }</script>
<script setup lang="ts" generic="T extends Array<string>">${WEB}  const put = () => setDoc(doc(db, 'a', 'b'), {} as T); // => { path: 'a/b' }
</script>`,
  }).writes;
  expect(write.column).toBe(21);
});

test.each([
  [
    'callable v2',
    'a.ts',
    `import { onCall } from 'firebase-functions/https'; export const a = onCall({ cors: true }, save);`,
    ACTION,
  ],
  [
    'callable v1',
    'a.ts',
    `import * as functions from 'firebase-functions'; export const a = functions.region('eu').runWith({}).https.onCall(() => save());`,
    ACTION,
  ],
  [
    'wrapped handler',
    'a.ts',
    `import express from 'express'; const guard = (handler) => async (req) => handler(req); express().get('/a', guard(save));`,
    VIEW,
  ],
  ['Express POST', 'a.ts', `export const mount = (app) => app.post('/a', check, (req) => save());`, ACTION],
  ['NestJS', 'a.ts', `export class A { @Get(':id') find() { return save(); } }`, VIEW],
  ['Next.js', 'route.ts', `export async function GET() { await save(); }`, VIEW],
  [
    'SvelteKit',
    '+page.server.ts',
    `export const load = async () => save(); export const actions = { default: () => save() };`,
    0.05,
  ],
])('server: %s', (_, name, code, rate) => runs(SERVER, name, SAVE + code, rate));

test.each([
  [
    'App Engine text',
    `import { onSchedule } from 'firebase-functions/v2/scheduler'; onSchedule('every 5 minutes', save);`,
    0.00333,
  ],
  [
    'cron',
    `import { onSchedule } from 'firebase-functions/v2/scheduler'; onSchedule({ schedule: '*/2 * * * *' }, save);`,
    0.00833,
  ],
  [
    'daily, v1',
    `import { pubsub } from 'firebase-functions/v1'; pubsub.schedule('every day 03:00').timeZone('UTC').onRun(save);`,
    0.0000116,
  ],
  ['server timer', `setInterval(save, 500);`, 2],
  ['node-cron', `import cron from 'node-cron'; cron.schedule('*/10 * * * * *', save);`, 0.1],
])('schedule: %s', (_, code, rate) => runs(SERVER, 'a.ts', SAVE + code, rate, 'derived'));

test("a task queue's cap is the rate of the whole app", () => {
  check(`${ADMIN}import { onTaskDispatched } from 'firebase-functions/v2/tasks';
onTaskDispatched({ rateLimits: { maxDispatchesPerSecond: 6 } }, () =>
  db.doc('stats/all').update({ n: FieldValue.increment(1) })); // => hot-document (warning); { rate: 6, basis: 'derived' }`);
});

test('a script has no steady rate', () => {
  runs(SERVER, 'a.ts', `${SAVE}async function main() { await save(); } main();`, null, 'unknown');
  runs(SERVER, 'scripts/a.ts', `import { save } from '../save'; export const migrate = () => save();`, null, 'unknown');
});

test('the derivation names the route from the entry point to the write', () => {
  const { root, path } = folderWith({
    'save.ts': CLIENT,
    'a.tsx': `${SAVE}const submit = () => save();\nexport const A = () => <a onClick={() => submit()} />;`,
  });
  const [flow] = lensesIn(new Engine(root).analyze(), path('save.ts'))[0].explain().sections;
  expect(flow.lines.slice(0, 3).map(({ text, place }) => `${text} @${place.start.line}`)).toEqual([
    'Started by the click event @3',
    'through submit() @3',
    'through save() @2',
  ]);
});

test('a saga runs for each action, and not for each page load', () => {
  check(
    `${WEB}import { takeLatest } from 'redux-saga/effects';
function* rename({ id, name }) {
  yield updateDoc(doc(db, 'shops', id), { name }); // => { sharing: 'single', rate: 0.0167 }
}
function* root() {
  yield takeLatest('RENAME', rename);
}
window.store.run(root);`,
    [],
  );
});

test('a component that is handed a reference writes to its path, once for each click', () => {
  check(
    {
      'page.jsx': `${WEB}import Heart from './heart';
export default function Page({ id }) {
  const log = () => updateDoc(doc(db, 'logs', id), { n: increment(1) }); // => { rate: 1.67 }
  return <Heart postRef={doc(db, 'posts', id)} label="Like" wide onDone={log} />;
}`,
      'heart.jsx': `import { increment, updateDoc } from 'firebase/firestore';
export default function Heart({ postRef, label, onDone }) {
  const add = async () => {
    await updateDoc(postRef, { hearts: increment(1) }); // => { path: 'posts/{id}', rate: 1.67 }
    onDone();
  };
  return <button onClick={add}>{label}</button>;
}`,
    },
    [],
  );
});

test('a handler that a mount hands to a library runs for its event, and not for each view', () => {
  check(
    `${WEB}import { useEffect } from 'react';
export function Page({ id }) {
  useEffect(() => {
    $('#save').click(() => updateDoc(doc(db, 'a', id), { at: Date.now() })); // => { rate: 0.0167 }
    Push.addReceivedListener(() => updateDoc(doc(db, 'b', id), { at: Date.now() })); // => { rate: 0.0167 }
    requestIdleCallback(() => updateDoc(doc(db, 'c', id), { at: Date.now() })); // => { rate: 3.33 }
  }, []);
}`,
    [],
  );
});

test('a key on a button is a press, and in a field it is typing', () => {
  check(
    `${WEB}export function Row({ id }) {
  const open = () => updateDoc(doc(db, 'a', id), { at: Date.now() }); // => { rate: 0.0167 }
  const type = () => updateDoc(doc(db, 'b', id), { at: Date.now() }); // => { rate: 5 }
  return <div role="button" onKeyDown={open}><input onKeyDown={type} /></div>;
}`,
    [],
  );
});

test('a schedule with options, and an inner function that only its job calls', () => {
  check(
    {
      'jobs.ts': `${ADMIN}import { Cron } from 'croner';
Cron('*/5 * * * *', { name: 'tidy' }, () => db.doc('a/b').set({})); // => { rate: 0.00333 }`,
      'pool.ts': `export const pooled = (items, work) => new Promise(() => {
  const next = () => { for (const item of items) work(item); };
  next();
});`,
      'scripts/top-up.ts': `${ADMIN}import { topUp } from '../top-up';\ntopUp(process.argv);`,
      'top-up.ts': `${ADMIN}import { pooled } from './pool';
const one = (id) => db.doc(\`pots/\${id}\`).update({ n: FieldValue.increment(1) }); // => { rate: null }
export const topUp = (ids) => pooled(ids, (id) => one(id));`,
    },
    [],
  );
});

test.each([
  ['app/api/route.ts', `const logged = (run) => async (request) => run(request); export const GET = logged(save);`],
  ['app/shows/page.tsx', `export default async function Page() { await save(); }`],
  ['pages/api/a.ts', `export default (request) => { if (request.method === 'GET') save(); };`],
  ['pages/api/b.ts', `export default ({ method }) => { switch (method) { case 'GET': save(); } };`],
  ['api/table.ts', `export const routes = { 'GET /shows': () => save() };`],
  ['api/list.ts', `import express from 'express'; express().get('/', [save], () => {});`],
])('a view on the server: %s', (name, code) =>
  runs(
    SERVER,
    name,
    `import { save } from '${name.replace(/[^/]+\//g, '../').replace(/[^/]*$/, 'save')}';\n${code}`,
    VIEW,
  ),
);
