import { ExportError } from '../../workspace/exports';
import { isRecord } from '../../workspace/json';
import { codeOf, isWriteMethod, type Code } from './codes';
import { secondOf } from './time';

/** What is taken from one entry of a Data Access audit log. Who made the call is never read. */
export interface LoggedCall {
  /** Since the epoch. */
  second: number;
  /** Equal for two copies of one entry. */
  identity: string | undefined;
  code: Code;
  /** Undefined for a call that is not a write. */
  documents: LoggedDocument[] | undefined;
}

export interface LoggedDocument {
  /** With its project and its database. */
  name: string;
  /** Undefined for the default one. */
  database: string | undefined;
  segments: string[];
}

const DOCUMENT_NAME = /^projects\/[^/]+\/databases\/([^/]+)\/documents\/(.+)$/s;

/** Undefined for an entry of another log or service. */
export function loggedCall(entry: unknown): LoggedCall | undefined {
  const payload = at(entry, 'protoPayload');
  const method = at(payload, 'methodName');
  if (typeof method !== 'string' || !/^google\.firestore\.\w+\.Firestore\./.test(method)) return undefined;

  const timestamp = String(at(entry, 'timestamp'));
  const second = secondOf(timestamp);
  if (second === undefined)
    throw new ExportError('its timestamp is not a time with a zone, such as 2026-05-01T10:00:00Z.');

  const id = at(entry, 'insertId');
  const identity = typeof id === 'string' ? `${id} ${timestamp}` : undefined;
  const names = isWriteMethod(method) ? namesIn(payload, identity ?? timestamp) : undefined;
  return {
    second,
    identity: identity && `${identity} ${names?.[0]}`,
    code: codeOf(at(payload, 'status', 'code') ?? 0) ?? 'UNKNOWN',
    documents: names?.flatMap(documentNamed),
  };
}

/** A commit that names a document twice, to update and then transform it, writes it once. */
function namesIn(payload: unknown, newId: string): string[] {
  const request = at(payload, 'request');
  const writes = listOf(at(request, 'writes'));
  const [parent, collection] = [at(request, 'parent'), at(request, 'collectionId')];
  const named = textsOf([
    ...writes.flatMap((write) => [
      at(write, 'update', 'name'),
      at(write, 'delete'),
      at(write, 'transform', 'document'),
    ]),
    at(request, 'document', 'name'),
    at(request, 'name'),
    parent && collection && `${parent}/${collection}/${at(request, 'documentId') || newId.replaceAll('/', '')}`,
  ]);
  // `keys` also holds the documents that a transaction only checks.
  const onlyChecks = writes.length > 0 && writes.every((write) => at(write, 'verify'));
  return named.length || onlyChecks ? named : textsOf(listOf(at(payload, 'metadata', 'keys')));
}

function documentNamed(name: string): LoggedDocument[] {
  const [, database, path] = DOCUMENT_NAME.exec(name) ?? [];
  const segments = path?.split('/');
  if (!segments || segments.length % 2) return [];
  return [{ name, database: database === '(default)' ? undefined : database, segments }];
}

function at(value: unknown, ...keys: string[]): unknown {
  return keys.reduce((found, key) => (isRecord(found) ? found[key] : undefined), value);
}

function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

function textsOf(values: unknown[]): string[] {
  return [...new Set(values.filter((value): value is string => typeof value === 'string' && value !== ''))];
}
