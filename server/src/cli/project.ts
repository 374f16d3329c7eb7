import { statSync } from 'node:fs';
import { Engine, normalizePath, type Analysis, type EngineOptions } from '../engine';
import { placeText } from '../report/places';
import { isWithin } from '../workspace/paths';

export const workingDirectory = normalizePath('.');

export interface Project {
  engine: Engine;
  analysis: Analysis;
}

export function openProject(folder: string, options?: EngineOptions): Project {
  const stats = statSync(folder, { throwIfNoEntry: false });
  if (!stats?.isDirectory())
    throw new Error(`${folder}: ${stats ? 'this is a file, not a folder' : 'there is no such folder'}.`);
  const engine = new Engine(folder, options);
  const analysis = engine.analyze();
  const [error] = analysis.configErrors;
  if (error) throw new Error(`${placeText(error.place, workingDirectory)}: ${error.message}`);
  return { engine, analysis };
}

/** Opens the project at the working directory, and makes sure that the file of `file:line` was analysed in it. */
export function openLocation(location: string): Project & { file: string; line: number } {
  const [, written, line] = /^(.+?):([1-9]\d*)(?::\d+)?$/.exec(location) ?? [];
  if (!written) throw new Error(`${location}: expected a file and a line, such as src/posts.ts:12.`);
  const file = normalizePath(written);
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) throw new Error(`${written}: there is no such file.`);
  if (!isWithin(workingDirectory, file))
    throw new Error(`${written}: it is outside the working directory. Run this in the project's folder.`);

  const project = openProject(workingDirectory);
  const skipped = project.analysis.skipped.find((one) => one.file === file);
  if (skipped) throw new Error(`${written} was not analysed. ${skipped.reason}`);
  if (!project.analysis.covers(file))
    throw new Error(`${written} was not analysed. It is a test, is ignored or excluded, or is not source code.`);
  return { ...project, file, line: Number(line) };
}
