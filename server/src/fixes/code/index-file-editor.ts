import type { Mode, Scope } from '../../facts/index-facts';
import { databasesFor, DEFAULT_DATABASE } from '../../workspace/firebase-project';
import { isRecord } from '../../workspace/json';
import { dirname, isWithin, join, relative } from '../../workspace/paths';
import { Refusal } from '../fix';
import type { ChangeSet } from './change-set';
import { firebaseConfigFor } from './firebase-config';
import type { JsonEditor } from './json-editor';

type WrittenMode = { order: 'ASCENDING' | 'DESCENDING' } | { arrayConfig: 'CONTAINS' };

export interface CompositeIndex {
  collectionGroup: string;
  queryScope: Scope;
  fields: ({ fieldPath: string } & WrittenMode)[];
}

export type SingleFieldIndex = WrittenMode & { queryScope: Scope };

/** Edits the index file of one database. If there is none, it is created, and firebase.json points to it. */
export class IndexFileEditor {
  readonly path: string;
  /** Indexes that were made in the console are not in a new file, and a deploy offers to delete them. */
  readonly isNew: boolean;
  private readonly json: JsonEditor;

  /** `near` is a source file, which chooses among several Firebase projects in one workspace. */
  constructor(changes: ChangeSet, near: string, database = DEFAULT_DATABASE) {
    const config = firebaseConfigFor(changes.layout, near);
    // A broken firebase.json may point to half a name, so opening it refuses.
    if (changes.layout.files.read(config)) changes.json(config);
    const [known] = databasesFor(changes.layout.firebase, near, database);
    const name = database === DEFAULT_DATABASE ? 'firestore' : `firestore.${database.replace(/[^\w-]/g, '-')}`;
    const path = known?.indexFile ?? join(dirname(config), `${name}.indexes.json`);
    const lacksPointer =
      !known?.indexFile || (known.isUnlinked && changes.layout.files.exists(config) && isWithin(dirname(config), path));
    this.path = lacksPointer ? pointTo(path, changes, config, database) : path;
    this.isNew = !changes.layout.files.read(this.path);
    this.json = changes.json(this.path);
    // Without this key, a deploy skips the whole file.
    if (!this.json.get(['indexes'])) this.json.set(['indexes'], []);
  }

  hasIndex(index: CompositeIndex): boolean {
    return this.list('indexes').some((other) => isRecord(other) && indexKey(other) === indexKey({ ...index }));
  }

  /** Does nothing if the file has it already. */
  addIndex(index: CompositeIndex): void {
    if (!this.hasIndex(index)) this.json.append(['indexes'], index);
  }

  removeIndexes(isUnwanted: (index: Record<string, unknown>) => boolean): void {
    for (const [position, index] of [...this.list('indexes').entries()].reverse())
      if (isRecord(index) && isUnwanted(index)) this.json.remove(['indexes', position]);
  }

  /** Replaces the automatic indexes of a field; an empty list exempts it. A `ttl` on the field stays. */
  override(collectionGroup: string, fieldPath: string, indexes: SingleFieldIndex[]): void {
    const position = this.list('fieldOverrides').findIndex(
      (one) => isRecord(one) && one.collectionGroup === collectionGroup && one.fieldPath === fieldPath,
    );
    if (position < 0) this.json.append(['fieldOverrides'], { collectionGroup, fieldPath, indexes });
    else this.json.set(['fieldOverrides', position, 'indexes'], indexes);
  }

  /** A sentence for the deploy plan. */
  deployText(): string {
    const warning = ' The index file is new: when asked, keep the indexes that it does not list.';
    return `Run firebase deploy --only firestore:indexes, and wait until the console shows that it is done.${this.isNew ? warning : ''}`;
  }

  private list(key: string): unknown[] {
    const list = this.json.get([key]);
    return Array.isArray(list) ? list : [];
  }
}

export function writtenMode(mode: Mode): WrittenMode {
  return mode === 'CONTAINS' ? { arrayConfig: mode } : { order: mode === 'DESCENDING' ? mode : 'ASCENDING' };
}

/** Returns the file that firebase.json points to afterwards. */
function pointTo(path: string, changes: ChangeSet, configPath: string, database: string): string {
  const config = changes.json(configPath);
  const written = config.get(['firestore']);
  const blocks = [written ?? []].flat();
  if (!blocks.every(isRecord) || blocks.some((block) => block.target))
    throw new Refusal("firebase.json does not say which index file is this database's. Add that file first.");

  const indexes = relative(dirname(configPath), path);
  const position = blocks.findIndex((block) => (block.database ?? DEFAULT_DATABASE) === database);
  const pointer = blocks[position]?.indexes;
  if (typeof pointer === 'string') return join(dirname(configPath), pointer);
  if (position >= 0) config.set(['firestore', ...(Array.isArray(written) ? [position] : []), 'indexes'], indexes);
  else if (!written) config.set(['firestore'], database === DEFAULT_DATABASE ? { indexes } : { database, indexes });
  else {
    // In a list, every block must name its database.
    if (isRecord(written) && !written.database) config.set(['firestore', 'database'], DEFAULT_DATABASE);
    config.append(['firestore'], { database, indexes });
  }
  return path;
}

function indexKey({ collectionGroup, queryScope = 'COLLECTION', fields }: Record<string, unknown>): string {
  const written = [fields].flat().filter(isRecord);
  const parts = written.flatMap((one) =>
    one.fieldPath === '__name__' ? [] : [one.fieldPath, one.order ?? one.arrayConfig ?? one.mode],
  );
  return JSON.stringify([collectionGroup, queryScope, parts]);
}
