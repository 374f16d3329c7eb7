import { applyChanges, type FixId } from '../fixes/fix';
import { counted } from '../model/rates/factors';
import { prettyPlan } from '../report/pretty';
import { printable } from '../report/printable';
import { saveAll } from '../workspace/save';
import { Exit } from './exit';
import { openLocation, workingDirectory } from './project';

export function fix(location: string, id: FixId, { write }: { write?: boolean }): number {
  const { engine, file, line } = openLocation(location);
  const candidates = engine.fixesAt(file, line).flatMap((one) => (one.fix.id === id ? [one.fix] : []));
  const chosen = candidates.find((one) => one.kind === 'offered') ?? candidates[0];
  if (chosen?.kind !== 'offered') {
    console.error(
      printable(
        chosen ? `${id} is refused at ${location}. ${chosen.reason}` : `${location} has no finding that ${id} fixes.`,
      ),
    );
    return Exit.negative;
  }

  const plan = chosen.plan();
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
