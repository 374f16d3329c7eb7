import { applyChanges, type FixId, type FixPlan } from '../fixes/fix';
import { counted } from '../model/rates/factors';
import { prettyPlan } from '../report/pretty-plan';
import { printable } from '../report/printable';
import { saveAll } from '../workspace/save';
import { Exit } from './exit';
import { openLocation, openProject, workingDirectory } from './project';

interface Options {
  write?: boolean;
  rollUp?: boolean;
}

export function fix(location: string, id: FixId, options: Options): number {
  if (options.rollUp && id !== 'shard-counter') throw new Error('--roll-up goes only with shard-counter.');
  const { engine, file, line } = openLocation(location);
  const all = engine.fixesAt(file, line).flatMap((one) => (one.fix.id === id ? [one.fix] : []));
  // A fix that needs a roll-up anyway has no second form.
  const wanted = all.filter((one) => !!one.variant === !!options.rollUp);
  const candidates = wanted.length ? wanted : all;
  const chosen = candidates.find((one) => one.kind === 'offered') ?? candidates[0];
  if (chosen?.kind !== 'offered') {
    console.error(
      printable(
        chosen ? `${id} is refused at ${location}. ${chosen.reason}` : `${location} has no finding that ${id} fixes.`,
      ),
    );
    return Exit.negative;
  }
  return carryOut(chosen.plan(), options);
}

export function fixAll(options: Options): number {
  const all = openProject(workingDirectory).engine.fixAll();
  if (all) return carryOut(all.plan(), options);
  console.error('No finding has a fix that leaves the stored layout as it is.');
  return Exit.negative;
}

function carryOut(plan: FixPlan, { write }: Options): number {
  const updates = [
    ...plan.newFiles.map(({ path, text }) => ({ path, before: undefined, after: text })),
    ...plan.edits.map(({ file: { path, text }, changes }) => ({
      path,
      before: text,
      after: applyChanges(text, changes),
    })),
  ];
  if (write) saveAll(updates);
  console.log(
    `${prettyPlan(plan, workingDirectory)}\n\n${write ? `Wrote ${counted(updates.length, 'file')}.` : 'Nothing was changed. Add --write to apply this.'}`,
  );
  return Exit.done;
}
