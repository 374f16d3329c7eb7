import type { Place } from '../workspace/text';
import type { Analysis } from './analysis';

export interface Gap {
  file: string;
  place?: Place;
  text: string;
}

/** What could not be analysed. Every report lists it, so that none passes for clean. */
export function gapsIn({ skipped, partial }: Analysis): Gap[] {
  return [
    ...skipped.map(({ file, reason }) => ({ file, text: `Not analysed. ${reason}` })),
    ...partial.map(({ place, reason }) => ({ file: place.file, place, text: `Analysed only in part. ${reason}` })),
  ];
}

export function countFilesWithGaps(analysis: Analysis): number {
  return new Set(gapsIn(analysis).map(({ file }) => file)).size;
}
