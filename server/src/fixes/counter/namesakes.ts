// The counter's name where no read of its document was followed: behind a library, in a converter or in markup.
import { scriptOf } from '../../facts/embedded';
import { factsOf } from '../../facts/file-facts';
import { isLiteral, moduleOf } from '../../facts/navigate';
import { mentions } from '../../facts/skim';
import type { FileFacts, Term } from '../../facts/terms';
import { usesOf } from '../../model/document-uses';
import { reasonNotToLoad } from '../../model/link/triage';
import { lookUpIn } from '../../model/look-up';
import type { Model } from '../../model/model';
import type { ReadTrace } from '../../model/trace/traces';
import { append } from '../../workspace/lists';
import { cached, memoized } from '../../workspace/memo';
import { basename } from '../../workspace/paths';
import { at, where } from '../places';
import type { Counter } from './counter';
import { packageCallsOn } from './package-calls';

/** A term that takes a field of some name, with the reads in its own file whose documents it takes it from. */
export interface Namesake {
  facts: FileFacts;
  term: Term;
  reads: ReadTrace[];
}

// Each is worked out once, since many counters of a workspace have one name.
const namesakesIn = memoized<Model, Map<string, Namesake[]>>(() => new Map());
const unfollowedIn = memoized<Model, Map<string, string | undefined>>(() => new Map());

export function namesakesOf({ field }: Counter, model: Model): Namesake[] {
  return cached(namesakesIn(model), field.join('.'), (path) =>
    filesWith(field.at(-1)!, model).flatMap((facts) => {
      const readsAt = new Map<Term, ReadTrace[]>();
      for (const read of lookUpIn(model).readsIn(facts))
        for (const { steps } of usesOf(read)) for (const { term } of steps) append(readsAt, term, read);
      const byGet = facts.calls.filter((call) => call.name === 'get' && isLiteral(call.args[0], path));
      const byName = facts.members.get(field.at(-1)!)?.filter((term) => !moduleOf(term)) ?? [];
      return [...byName, ...byGet].map((term) => ({ facts, term, reads: readsAt.get(term) ?? [] }));
    }),
  );
}

/** Where a package gets the reference, or a field of the counter's name is taken from something that was not followed. */
export function unfollowedReader(counter: Counter, model: Model): string | undefined {
  const name = counter.field.at(-1)!;
  const count = (text: string): number => text.split(`.${name}`).length;
  const isInMarkup = ({ file }: FileFacts): boolean => count(file.text) > count(scriptOf(file).code);
  return (
    packageCallsOn(counter, model).map(at)[0] ??
    cached(unfollowedIn(model), counter.field.join('.'), () => {
      const taken = namesakesOf(counter, model).find(({ reads }) => !reads.length);
      if (taken) return where(taken.facts, taken.term);
      const component = filesWith(name, model).find(isInMarkup);
      return component && `the markup of ${basename(component.file.path)}`;
    })
  );
}

function filesWith(name: string, { layout }: Model): FileFacts[] {
  return layout.sources
    .flatMap((source) => layout.files.read(source) ?? [])
    .filter((file) => mentions(file, name) && !reasonNotToLoad(file))
    .map(factsOf);
}
