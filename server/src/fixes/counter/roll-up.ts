import { EVENTS_PER_PAGE } from '../../model/rates/costs';
import type { Path } from '../../model/trace/traces';
import type { ChangeSet } from '../code/change-set';
import { importLine, literal, type Style } from '../code/style';
import { capitalized, freeName } from '../code/syntax';
import type { DeployStep } from '../fix';
import { longName, PART_FIELD, subjectOf, type Counter } from './counter';
import { addFunction } from './functions-codebase';

export const MARKER_COLLECTION = 'rollUps';

export interface RollUp {
  counter: Counter;
  /** An increment is also what creates the parent, so a missing one is not a deleted one. */
  createsParent: boolean;
}

/** Adds the scheduled function that moves a counter's parts into their parents. */
export function addRollUp(rollUp: RollUp, near: string, changes: ChangeSet): DeployStep {
  const name = `rollUp${capitalized(longName(rollUp.counter))}`;
  return { text: addFunction(changes, near, name, (given, style) => moduleText(rollUp, given, style)) };
}

function moduleText(rollUp: RollUp, name: string, style: Style): string {
  const { counter } = rollUp;
  const { database } = counter.path;
  const isShards = counter.part === 'shard';
  const comment = isShards
    ? [
        `// Moves what the shards hold into ${subjectOf(counter)}, which keeps the total.`,
        '// A batch commits only if no other run has touched the marker, so nothing is moved twice.',
      ]
    : [
        `// Folds the events into ${subjectOf(counter)}.`,
        '// A batch commits only if it deletes every event that it adds, so none is added twice.',
      ];
  return `${importLine(['getApps', 'initializeApp'], 'firebase-admin/app', style)}
${importLine(['FieldValue', 'getFirestore', ...(isPlainPath(counter.field) || rollUp.createsParent ? [] : ['FieldPath'])], 'firebase-admin/firestore', style)}
${style.isTyped ? "import type { QueryDocumentSnapshot } from 'firebase-admin/firestore';\n" : ''}${importLine(['onSchedule'], 'firebase-functions/v2/scheduler', style)}

${comment.join('\n')}
${style.modules === 'esm' ? `export const ${name}` : `exports.${name}`} = onSchedule('every 1 minutes', async () => {
  const db = getFirestore(getApps()[0] ?? initializeApp()${database ? `, ${literal(database)}` : ''});
${isShards ? drain(rollUp) : fold(rollUp)}
});

function byCollection(docs${style.isTyped ? ': QueryDocumentSnapshot[]' : ''}) {
  const groups = new Map${style.isTyped ? '<string, QueryDocumentSnapshot[]>' : ''}();
  for (const doc of docs) {
    if (!Number.isFinite(doc.get('${PART_FIELD}'))) continue;
    const { path } = doc.ref.parent;
    groups.set(path, [...(groups.get(path) ?? []), doc]);
  }
  return groups;
}

function anotherRunWon(error${style.isTyped ? ': { code?: number }' : ''}) {
  if (error.code !== 5 && error.code !== 9) throw error;
  return undefined;
}
`;
}

function drain(rollUp: RollUp): string {
  const { counter, createsParent } = rollUp;
  const take = `batch.update(shard.ref, { ${PART_FIELD}: FieldValue.increment(-shard.get('${PART_FIELD}')) });`;
  const moves = createsParent
    ? `    ${addToParent(rollUp)}
    for (const shard of shards) ${take}`
    : `    if ((await parent.get()).exists) {
      ${addToParent(rollUp)}
      for (const shard of shards) ${take}
    } else {
      for (const shard of shards) batch.delete(shard.ref, { lastUpdateTime: shard.updateTime });
    }`;
  return `  const marker = db.doc(${literal(`${MARKER_COLLECTION}/${longName(counter)}`)});
  const turn = { turn: FieldValue.increment(1) };
  let lastUpdateTime = (await marker.set(turn, { merge: true })).writeTime;
  const pending = db.collectionGroup('${counter.collection}').where('${PART_FIELD}', '!=', 0).orderBy('${PART_FIELD}', 'desc');

  for (const [path, shards] of byCollection((await pending.get()).docs)) {
${parentOf(counter, '    ')}
    const batch = db.batch().update(marker, turn, { lastUpdateTime });
${moves}
    const results = await batch.commit().catch(anotherRunWon);
    if (!results?.[0]) return;
    lastUpdateTime = results[0].writeTime;
  }`;
}

function fold(rollUp: RollUp): string {
  const { counter, createsParent } = rollUp;
  return `  const firstPage = db.collectionGroup('${counter.collection}').limit(${EVENTS_PER_PAGE});

  let { docs } = await firstPage.get();
  while (docs.length) {
    for (const [path, events] of byCollection(docs)) {
${parentOf(counter, '      ')}
      const batch = db.batch();
      ${createsParent ? '' : 'if ((await parent.get()).exists) '}${addToParent(rollUp)}
      for (const event of events) batch.delete(event.ref, { lastUpdateTime: event.updateTime });
      await batch.commit().catch(anotherRunWon);
    }
    docs = (await firstPage.startAfter(docs[docs.length - 1]).get()).docs;
  }`;
}

/** A collection-group query also finds collections of that name elsewhere, so the whole path is checked. */
function parentOf({ path, collection, part }: Counter, indent: string): string {
  const names = variableNames(path);
  const segments = path.segments.map(({ text }, index) => (names[index] ? `\${${names[index]}}` : inTemplate(text)));
  const hasVariables = names.some(Boolean);
  const text = (parts: string[]): string => (hasVariables ? `\`${parts.join('/')}\`` : `'${parts.join('/')}'`);
  return [
    ...(hasVariables
      ? [`const [${names.slice(0, names.findLastIndex(Boolean) + 1).join(', ')}] = path.split('/');`]
      : []),
    `if (path !== ${text([...segments, collection])}) continue;`,
    `const parent = db.doc(${text(segments)});`,
    `const total = ${part}s.reduce((sum, ${part}) => sum + ${part}.get('${PART_FIELD}'), 0);`,
  ]
    .map((line) => indent + line)
    .join('\n');
}

/** Empty for a constant segment. A name always ends in `Id` or is `id`, so it hides nothing in the template. */
function variableNames({ segments }: Path): string[] {
  const names: string[] = [];
  for (const { kind, text } of segments) {
    const written = /^\{([a-z]\w*Id)\}$/.exec(text)?.[1] ?? 'id';
    names.push(kind === 'constant' ? '' : freeName([written], (name) => names.includes(name)));
  }
  return names;
}

function inTemplate(text: string): string {
  return literal(text).slice(1, -1).replace(/[`$]/g, '\\$&');
}

function addToParent({ counter: { field }, createsParent }: RollUp): string {
  const increment = 'FieldValue.increment(total)';
  const key = (name: string): string => (/^[A-Za-z_]\w*$/.test(name) ? name : literal(name));
  if (createsParent)
    return `batch.set(parent, ${field.reduceRight((inner, name) => `{ ${key(name)}: ${inner} }`, increment)}, { merge: true });`;
  return isPlainPath(field)
    ? `batch.update(parent, { ${key(field.join('.'))}: ${increment} });`
    : `batch.update(parent, new FieldPath(${field.map(literal).join(', ')}), ${increment});`;
}

/** Whether the field can be written as one dotted string. */
export function isPlainPath(field: string[]): boolean {
  return field.every((name) => /^[^.~*/[\]]+$/.test(name));
}
