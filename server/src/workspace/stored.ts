import { renameSync, writeFileSync } from 'node:fs';
import * as z from 'zod/mini';
import english from 'zod/v4/locales/en.js';
import type { Files } from './files';
import { isRecord, parseJson, unreadable, type FileError } from './json';
import { cached } from './memo';
import { dirname, join, parentOf } from './paths';
import type { TextFile } from './text';

/** A kind of file that a command writes and that users commit. */
export interface StoredKind<T> {
  name: string;
  command: string;
  version: number;
  schema: z.ZodMiniType<T>;
}

export interface Stored<T> {
  file: TextFile;
  value: T;
}

/** Finds the nearest such file upward from a source file, as for the config. */
export class StoredFiles<T> {
  private readonly kind: StoredKind<T>;
  private readonly files: Files;
  private readonly errors: FileError[];
  private readonly byFolder = new Map<string, Stored<T> | undefined>();

  /** A broken file is added to `errors`, and holds nothing. */
  constructor(kind: StoredKind<T>, files: Files, errors: FileError[]) {
    this.kind = kind;
    this.files = files;
    this.errors = errors;
  }

  for(path: string): Stored<T> | undefined {
    return this.in(dirname(path));
  }

  in(folder: string): Stored<T> | undefined {
    return cached(this.byFolder, folder, () => this.read(folder));
  }

  private read(folder: string): Stored<T> | undefined {
    const path = join(folder, this.kind.name);
    const file = this.files.read(path);
    const parent = parentOf(folder);
    if (this.files.isUnreadable(path)) {
      this.errors.push(unreadable(path));
      return undefined;
    }
    if (!file) return parent ? this.in(parent) : undefined;
    const parsed = parseStored(this.kind, file);
    if ('value' in parsed) return parsed;
    this.errors.push(parsed);
    return undefined;
  }
}

/** Replaces the file in one step, so that a failure leaves the old one whole. Returns its path. */
export function saveStored<T>({ name, version, schema }: StoredKind<T>, folder: string, value: T): string {
  const path = join(folder, name);
  const draft = `${path}.${process.pid}.tmp`;
  writeFileSync(draft, `${JSON.stringify({ version, ...schema.parse(value) }, undefined, 2)}\n`);
  renameSync(draft, path);
  return path;
}

function parseStored<T>({ command, version, schema }: StoredKind<T>, file: TextFile): Stored<T> | FileError {
  const { value, error } = parseJson(file);
  const start = file.place({ start: 0, end: 0 });
  const broken = (cause: string, place = start): FileError => ({
    place,
    message: `${cause} Restore the file, or delete it and run "firebreak ${command}" again.`,
  });
  if (error) return broken(error.message, error.place);

  const written = isRecord(value) ? value.version : undefined;
  if (typeof written === 'number' && written > version)
    return {
      place: start,
      message: `It has version ${written}, and this Firebreak reads ${version}. Update Firebreak.`,
    };
  if (written !== version) return broken(`Expected "version": ${version}.`);

  const parsed = schema.safeParse(value, { error: english().localeError });
  if (parsed.success) return { file, value: parsed.data };
  const { path, message } = parsed.error.issues[0]!;
  return broken(`${path.join('.')}: ${message}.`);
}
