import type { Engine } from './engine';
import { measureLogs } from './model/evidence/measure';
import type { Explanation } from './report/explanation';
import { explainMeasurement } from './report/measurement';
import { MEASURED_FILE } from './workspace/measured-file';
import { relative } from './workspace/paths';
import { saveStored } from './workspace/stored';

/** Measures a project from audit logs and stores the result in its root. Nothing is stored unless all of them are usable. */
export async function measure(engine: Engine, logs: string[], signal?: AbortSignal): Promise<Explanation> {
  const { root, writes, configErrors, config } = await engine.analyzeInSlices({ signal });
  const [error] = configErrors;
  if (error) throw new Error(`${relative(root, error.place.file)}:${error.place.start.line}: ${error.message}`);

  const result = await measureLogs(logs, { paths: writes.map(({ path }) => path), budgets: config.budgets, signal });
  engine.changedOnDisk(saveStored(MEASURED_FILE, root, result.measurements));
  return explainMeasurement(result, await engine.analyzeInSlices());
}
