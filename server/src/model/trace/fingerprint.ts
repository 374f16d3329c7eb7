import { isModuleBody, soleValue } from '../../facts/navigate';
import type { Term } from '../../facts/terms';
import { findScope, type Frame } from '../interpret/frame';
import { mayMatter } from '../interpret/relevance';

const MAX_DEPTH = 8;

/**
 * Equal for two runs whose arguments cannot make them write to different collections. It looks only at terms, since
 * evaluating every argument is what the walk is trying to avoid.
 */
export function fingerprintOf(frame: Frame): string {
  return (frame.fingerprint ??= printRun(frame));
}

function printRun({ caller, self, scope }: Frame): string {
  if (!caller) return '';
  const receiver =
    self?.kind === 'instance'
      ? `${self.of.term.name}${self.args ? print(caller.call.callee, caller.frame, 0) : ''}`
      : '';
  return [
    receiver,
    scope ? fingerprintOf(scope) : '',
    ...caller.call.args.map((arg) => print(arg, caller.frame, 0)),
  ].join();
}

function print(term: Term | undefined, frame: Frame, depth: number): string {
  if (!term || depth > MAX_DEPTH) return '';
  switch (term.kind) {
    case 'literal':
      return typeof term.value === 'string' ? term.value : '';
    case 'name':
      return term.variable && !isModuleBody(term.variable.owner)
        ? print(soleValue(term.variable), frame, depth + 1)
        : term.name;
    case 'parameter': {
      const caller = findScope(frame, (scope) => scope.fn === term.owner)?.caller;
      return caller ? print(caller.call.args[term.index], caller.frame, depth + 1) : '';
    }
    case 'member': {
      const object = print(term.object, frame, depth + 1);
      return object && `${object}.${term.name}`;
    }
    case 'operation':
      return term.operands.map((operand) => print(operand, frame, depth + 1)).join('');
    default:
      return term.kind === 'object' || mayMatter(term, frame) ? `@${term.start}` : '';
  }
}
