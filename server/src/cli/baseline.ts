import { counted } from '../model/rates/factors';
import { countFilesWithGaps } from '../report/gaps';
import { printable } from '../report/printable';
import { baselineOf } from '../rules/baseline';
import { BASELINE_FILE } from '../workspace/baseline-file';
import { relative } from '../workspace/paths';
import { saveStored } from '../workspace/stored';
import { Exit } from './exit';
import { openProject, workingDirectory } from './project';

export function baseline(folder: string): number {
  const { analysis } = openProject(folder);
  const { root, findings, accepted, textOf } = analysis;
  const today = baselineOf([...findings, ...accepted], root, textOf);
  const path = saveStored(BASELINE_FILE, root, today);
  console.log(
    `Accepted ${counted(today.findings.length, 'finding')} in ${printable(relative(workingDirectory, path))}.`,
  );
  const gaps = countFilesWithGaps(analysis);
  if (gaps) console.log(`${counted(gaps, 'file')} could not be analysed in full; "firebreak scan" says why.`);
  return Exit.done;
}
