// What a package other than an SDK does with a reference is not in view.
import { moduleOf, sourcesOf, throughNames } from '../../facts/navigate';
import type { Term } from '../../facts/terms';
import type { Model } from '../../model/model';
import { sdkOfModule } from '../../model/sdk';
import { collectionId } from '../../model/trace/paths';
import type { Site } from '../../model/trace/traces';
import { append } from '../../workspace/lists';
import { memoized } from '../../workspace/memo';
import { Refusal } from '../fix';
import { at } from '../places';
import type { Counter } from './counter';

const REFERENCE_MAKERS = new Set(['doc', 'collection', 'collectionGroup', 'query', 'where', 'withConverter']);
/** As in `useFirestoreDocumentMutation` and `upsertDoc`, but not `useSettings`. */
const WRITING_NAME = /(^(mutate|set|update|upsert|write|save)|Mutation|Mutate|Set|Update|Upsert|Write|Save)(?![a-z])/;

/** The calls that hand a package a reference into the counter's collection. */
export function packageCallsOn({ path }: Counter, model: Model): Site[] {
  return byNameInPath(model).get(collectionId(path)!) ?? [];
}

export function checkNoPackageWrites(counter: Counter, model: Model): void {
  const writer = packageCallsOn(counter, model).find(({ call }) => WRITING_NAME.test(call.name ?? ''));
  if (writer) throw new Refusal(`${at(writer)} writes through another package, and may assign ${counter.label}.`);
}

const byNameInPath = memoized(({ files }: Model): Map<string, Site[]> => {
  const sites = new Map<string, Site[]>();
  for (const facts of files)
    for (const call of facts.calls.filter(({ callee }) => isOfOtherPackage(callee)))
      for (const name of call.args.flatMap(namesInReference)) append(sites, name, { facts, call });
  return sites;
});

function isOfOtherPackage(callee: Term): boolean {
  const specifier = moduleOf(throughNames(callee));
  return !!specifier && /^@?\w/.test(specifier) && !sdkOfModule(specifier, 'functions');
}

function namesInReference(argument: Term): string[] {
  const made = throughNames(argument);
  const parts = made.kind === 'call' && REFERENCE_MAKERS.has(made.name ?? '') ? [...sourcesOf([made])] : [];
  return parts.flatMap((part) => (part.kind === 'literal' ? String(part.value).split('/') : []));
}
