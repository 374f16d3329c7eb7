import { contains, someWithin } from '../../facts/navigate';
import type { Name, Term } from '../../facts/terms';
import type { Write } from '../../model/documents';
import { RANDOM_INTEGER_CALLS } from '../../model/known-names';
import type { Model } from '../../model/model';
import { dollarText } from '../../model/rates/costs';
import { counted, rateText, shardsNeeded } from '../../model/rates/factors';
import { allowsOn } from '../../model/security';
import { collectionId, mayOverlap } from '../../model/trace/paths';
import type { Path, ReadTrace, Segment } from '../../model/trace/traces';
import { basename } from '../../workspace/paths';
import type { ChangeSet } from '../code/change-set';
import { Refusal, type Advice } from '../fix';
import { at, where } from '../places';
import { looksAtId, wholeRulesFor } from '../security';

type Written = NonNullable<Segment['shardsWritten']>;

/** Raises the number of shards of a counter that has too few. */
export function raiseShards(write: Write, model: Model, changes: ChangeSet): Advice {
  const document = write.document!;
  const writers = document.writes.filter((one) => one.sharing.kind === 'sharded');
  const numbers = new Map(writers.map((one) => [numberOf(one).term, numberOf(one)]));
  const affected = model.writes.filter(({ path }) => numbers.has(shardOf(path)?.shardsWritten?.term as Term));
  const uses = [...numbers.values()].flatMap((written) => usesOf(written, model));
  for (const one of affected) checkCanSpread(one, uses, model);

  const total = writers.reduce((sum, one) => sum + (one.rate ?? 0) * one.sharing.shards!, 0);
  const [before, shards] = [write.sharing.shards!, shardsNeeded(total, document.budget)];
  if (shards <= before) throw new Refusal('Its shards are enough: it is other writes that make one of them hot.');
  for (const { facts, term } of numbers.values())
    if (Number(facts.file.slice(term).replaceAll('_', '')) < shards)
      changes.source(facts).replace(term, String(shards));

  const others = new Set(affected.filter((one) => one.document !== document).map((one) => at(one.site)));
  const cost = dollarText((shards - before) * write.flows[0]!.config.prices.reads * 10);
  return {
    title: `Raise the shards from ${before} to ${shards}`,
    notes: [
      `Each shard gets about ${rateText(total / shards)}. The existing shards keep their counts.`,
      `Read cost: a reader that downloads the shards takes up to ${counted(shards - before, 'more document read')}, which is ${cost} per million. One that uses sum() takes one for each thousand shards.`,
      ...(others.size ? [`${[...others].join(', ')} uses the same number, and gets more shards too.`] : []),
    ],
    steps: [
      { text: 'Deploy the code. Readers that fetch shards by ID must have the new number before any writer does.' },
    ],
    undo: 'Lower the number for the writers only. The added shards hold counts, so readers must still add them.',
  };
}

function shardOf({ segments }: Path): Segment | undefined {
  return segments.find((segment) => segment.kind === 'shard');
}

function numberOf({ path, site }: Write): Written {
  const written = shardOf(path)?.shardsWritten;
  if (!written)
    throw new Refusal(`The number of shards at ${at(site)} is not written as one number in this workspace.`);
  return written;
}

/** The uses of the constant that holds the number. It refuses if one of them is not about shards. */
function usesOf({ facts, term }: Written, { files }: Model): Name[] {
  if (picksOrLoops(term)) return [];
  const variable = term.parent?.kind === 'definition' ? term.parent.variable : undefined;
  if (!variable) throw new Refusal(`The number at ${where(facts, term)} may mean more than a number of shards.`);
  const isImported = (value: Term | undefined): boolean =>
    value?.kind === 'member' && !!variable.exportedAs?.includes(value.name ?? '');
  return [...new Set([facts, ...files])].flatMap((file) => {
    const uses = file.variables
      .filter((one) => one === variable || isImported(one.definitions[0]?.value))
      .flatMap((one) => one.references);
    const other = uses.find((use) => !picksOrLoops(use));
    if (other) throw new Refusal(`${where(file, other)} uses the number of shards for something else.`);
    return uses;
  });
}

function picksOrLoops(term: Term): boolean {
  const { parent } = term;
  if (parent?.kind === 'call') return RANDOM_INTEGER_CALLS.has(parent.name ?? '');
  if (parent?.kind !== 'operation') return false;
  const isRandom = someWithin(parent, (part) => part.kind === 'call' && part.name === 'random');
  return (parent.operator === '*' && isRandom) || parent.operator === '%' || boundsLoop(term);
}

function boundsLoop({ parent }: Term): boolean {
  return parent?.kind === 'operation' && parent.parent?.kind === 'step' && parent.parent.form === 'loop';
}

function checkCanSpread({ op, path, site, flows }: Write, uses: Name[], { reads, layout }: Model): void {
  const { payload } = flows[0]!.linked.trace;
  if (op !== 'set' || !payload.merges)
    throw new Refusal(`${at(site)} needs its shard to exist, and the added ones would not.`);
  if (!payload.fields.some((field) => field.transform === 'increment') || path.segments.at(-1)!.kind !== 'shard')
    throw new Refusal(`${at(site)} does not increment its shard, so which shard it picks may matter.`);

  const missesNewShards = ({ query, mode, site: { call } }: ReadTrace): boolean =>
    query ? query.hasLimit : mode !== 'trigger' && !uses.some((use) => contains(use.owner, call) && boundsLoop(use));
  const reader = reads.find(
    (read) => collectionId(read.path) === collectionId(path) && mayOverlap(read.path, path) && missesNewShards(read),
  );
  if (reader) throw new Refusal(`${at(reader.site)} reads only some shards, and would miss the added ones.`);

  for (const rules of wholeRulesFor(layout, path)) {
    if (allowsOn(rules, path, 'create').some(looksAtId))
      throw new Refusal(`A rule in ${basename(rules.file.path)} looks at the shard's ID, and may deny the added ones.`);
  }
}
