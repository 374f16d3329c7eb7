import { isModuleBody } from '../../facts/navigate';
import type { FunctionTerm } from '../../facts/terms';
import { isAstro } from '../../workspace/file-kinds';
import { relative } from '../../workspace/paths';
import type { Place } from '../../workspace/text';
import { entry, type EntryHow } from '../interpret/entry-points';
import { fileTraits } from '../interpret/file-traits';
import type { Frame } from '../interpret/frame';
import type { Pace } from '../interpret/outcome';
import * as names from '../known-names';
import type { Sdk } from '../sdk';
import { accessOn } from './access';
import { declaredEntry } from './declared-entries';
import { describePath } from './describe-path';
import { isForGet, isForOneKey, strongestGuard, testsOn, type Test } from './guards';
import { pollingAround } from './polling';
import { capOn, stopsItself } from './throttles';
import type { Entry } from './traces';
import { positionsFrom, type Position, type Visit } from './visits';

const NO_KNOWN_CALLER = entry('no known caller', { kind: 'action' });
const LOADED = entry('loading the module', { kind: 'view' });
const PAGE_LOAD = entry('page load', { kind: 'view' });
export const SCRIPT = entry('a one-off script', { kind: 'script' });

/** The innermost entry point on the way to a call decides how often it runs. The tests on the way matter only to a rate. */
export function describeEntry(visits: Visit[], end: Position, sdk: Sdk | undefined, isRated: boolean): Entry {
  let index = 0;
  let how = NO_KNOWN_CALLER;
  for (const visit of visits) {
    const started = startedBy(visit, visit.depth ? how : undefined, visits[index]!.frame, sdk);
    if (started) [index, how] = [visit.depth, started];
  }

  const { frame, via } = visits[index]!;
  let place = via
    ? via.frame.module.facts.file.place(via.call.nameSpan)
    : frame.module.facts.file.place({ start: frame.fn.start, end: frame.fn.start });
  const last = how.watches?.segments.at(-1);
  const query = last?.kind === 'opaque' && last.origin.from === 'match' ? last.origin.query : undefined;
  const positions = positionsFrom(visits, index, end);
  const tests = isRated ? testsOn(positions) : [];
  for (const position of positions) {
    const polling = pollingAround(position);
    if (polling)
      [how, place] = [
        entry('a loop that sleeps', { kind: 'timer', seconds: polling.seconds }),
        position.frame.module.facts.file.place(polling.sleep),
      ];
  }
  const isOnClient = isClient(sdk, frame);
  const { kind } = how.pace;
  if ((kind === 'timer' || kind === 'listener') && positions.some((position) => stopsItself(position, via?.call)))
    how = entry(`a ${kind} that then stops`, { kind: isOnClient ? 'action' : 'script' });
  const pace = paceOf(how, isOnClient, tests);
  const access = accessOn(via?.call, positions, tests);
  access.isForStaff ||= isInBackOffice(pace, place, frame);
  return {
    index,
    isKnown: ![NO_KNOWN_CALLER, LOADED, SCRIPT].includes(how),
    label: how.label,
    place,
    pace,
    watches: how.watches && describePath(how.watches, frame),
    watchesAll: query?.constraints.every(({ name }) => name === 'orderBy'),
    cap: capOn(visits.slice(index), tests, pace),
    access,
    guard: ['view', 'timer', 'trigger', 'listener'].includes(pace.kind) ? strongestGuard(tests) : undefined,
  };
}

function paceOf({ pace }: EntryHow, isOnClient: boolean, tests: Test[]): Pace {
  if (pace.kind === 'timer' && !isOnClient) return { kind: 'schedule', seconds: pace.seconds };
  if (pace.kind === 'action' && tests.some(isForGet)) return { kind: 'view' };
  return pace.kind === 'input' && tests.some(isForOneKey) ? { kind: 'action' } : pace;
}

/** Undefined when the run simply continues the one above it. */
function startedBy(
  visit: Visit,
  current: EntryHow | undefined,
  entryFrame: Frame,
  sdk: Sdk | undefined,
): EntryHow | undefined {
  const { how, frame, via } = visit;
  if (how.kind === 'entry') return how;
  if (how.kind === 'callback' && isModuleBody(via!.frame.fn) && !isClient(sdk, frame))
    return isScriptFile(frame) ? undefined : NO_KNOWN_CALLER;
  if (how.kind !== 'uncalled') return undefined;
  if (isModuleBody(frame.fn)) {
    if (isAstro(frame.module.facts.file.path)) return PAGE_LOAD;
    if (!isClient(sdk, frame) || isScriptFile(frame)) return SCRIPT;
    return usesBrowser(frame) ? PAGE_LOAD : LOADED;
  }

  const known = declaredEntry(frame);
  if (known) return known;
  if (isScriptFile(frame)) return SCRIPT;
  const isCleanUp = frame.fn.parent?.kind === 'step' && current?.pace.kind === 'view' && frame.scope === entryFrame;
  const isPartOfJob = current && ['schedule', 'queue', 'trigger'].includes(current.pace.kind);
  return isCleanUp || isPartOfJob || (current && isOnlyCalledByName(frame.fn)) ? undefined : NO_KNOWN_CALLER;
}

/** Such an inner function is handed to nobody, so it runs as a part of the function around it. */
function isOnlyCalledByName({ parent }: FunctionTerm): boolean {
  const uses = parent?.kind === 'definition' && !parent.target ? (parent.variable?.references ?? []) : [];
  return uses.length > 0 && uses.every((use) => use.parent?.kind === 'call' && use.parent.callee === use);
}

/** Only pages and routes count: other code in a folder of that name may just be what uses the Admin SDK. */
function isInBackOffice({ kind }: Pace, { file }: Place, frame: Frame): boolean {
  if (!names.STAFF_PATH.test(file) || !['action', 'view', 'input'].includes(kind)) return false;
  const path = `/${relative(frame.session.modules.layout.root, file)}`;
  return (
    names.STAFF_PATH.test(path) && (names.PAGE_FILE.test(path) || names.ROUTE_FILE.test(path) || usesBrowser(frame))
  );
}

function isClient(sdk: Sdk | undefined, frame: Frame): boolean {
  return sdk ? sdk.side === 'client' : usesBrowser(frame);
}

function usesBrowser({ module }: Frame): boolean {
  return fileTraits(module.facts).usesBrowser;
}

function isScriptFile({ module, session }: Frame): boolean {
  const { isCommand, usesBrowser } = fileTraits(module.facts);
  const path = module.facts.file.path.slice(session.modules.layout.root.length).replace(/^\//, '');
  return isCommand || (!usesBrowser && names.SCRIPT_PATH.test(path));
}
