import type { Collection } from '../../model/indexes/collections';
import { ADMIN } from '../../model/sdk';
import { DEFAULT_DATABASE } from '../../workspace/firebase-project';
import { join, relative } from '../../workspace/paths';
import type { ChangeSet } from '../code/change-set';
import { inComment, literal, restyled, styleOf } from '../code/style';
import { freeName } from '../code/syntax';
import type { DeployStep } from '../fix';
import { randomShard, SHARD } from './shard-field';

/** Adds the script beside a server writer, whose package has the SDK, and returns the step that runs it. */
export function addBackfill(collection: Collection, count: number, changes: ChangeSet): DeployStep {
  const { layout } = changes;
  const traces = collection.writers.map(({ flow }) => flow.linked.trace);
  const server = traces.find(({ sdk }) => sdk?.side === 'server');
  const { facts } = (server ?? traces[0]!).site;
  const module = (server?.sdk ?? ADMIN).classes!.module;
  const folder = layout.packages.around(facts.file.path)[0]?.folder ?? layout.root;
  const pathOf = (name: string): string => join(folder, 'scripts', `${name}.mjs`);
  const name = `backfill-${collection.id.replace(/[^\p{L}\p{M}\p{N}_-]/gu, '-')}-shard`;
  const path = pathOf(freeName([name], (one) => changes.isTaken(pathOf(one))));

  changes.create(path, restyled(scriptText(collection, count, module), styleOf(facts)));
  const needs = server ? '' : `, with ${ADMIN.namespace!.module} installed`;
  return {
    text: `Once no old writer is left, run the backfill under Application Default Credentials${needs}. Running it again is safe.`,
    code: `node ${relative(layout.root, path)} <project-id>`,
  };
}

function scriptText({ id, database }: Collection, count: number, module: string): string {
  const databaseId = database.id === DEFAULT_DATABASE ? '' : `, databaseId: ${literal(database.id)}`;
  return `// Gives a random ${SHARD} to each document that lacks one, in every collection named ${inComment(id)}.
import { Firestore } from ${literal(module)};

const SHARDS = ${count};
const PAGE = 500;
const NOT_FOUND = 5;

const [projectId] = process.argv.slice(2);
if (!projectId) throw new Error('Give the project ID as the first argument.');

const db = new Firestore({ projectId${databaseId} });
const writer = db.bulkWriter();
const documents = db.collectionGroup(${literal(id)}).select('${SHARD}').limit(PAGE);

function lacksShard(doc) {
  const shard = doc.get('${SHARD}');
  if (shard === undefined) return true;
  if (Number.isInteger(shard) && shard >= 0 && shard < SHARDS) return false;
  throw new Error(\`\${doc.ref.path} has a ${SHARD} field that means something else.\`);
}

function addShard(doc) {
  return writer.update(doc.ref, { ${SHARD}: ${randomShard('SHARDS')} }).catch((error) => {
    // A document that was deleted meanwhile needs none.
    if (error.code !== NOT_FOUND) throw error;
  });
}

let added = 0;
let page = await documents.get();
while (!page.empty) {
  const lacking = page.docs.filter(lacksShard);
  await Promise.all([...lacking.map(addShard), writer.flush()]);
  added += lacking.length;
  page = await documents.startAfter(page.docs.at(-1)).get();
}
await writer.close();
console.log(\`Documents that got a ${SHARD}: \${added}\`);
`;
}
