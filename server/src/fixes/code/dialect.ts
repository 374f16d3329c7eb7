import { contains, receiverOf, someWithin, throughNames } from '../../facts/navigate';
import type { Term } from '../../facts/terms';
import { functionFor, sdkOfModule, type Sdk, type Versions } from '../../model/sdk';
import type { Path, Trace } from '../../model/trace/traces';
import type { Packages } from '../../workspace/packages';
import type { Span } from '../../workspace/text';
import { Refusal } from '../fix';
import { where } from '../places';
import { variablesByName } from './bindings';
import type { FileEditor } from './file-editor';
import { joinedChain } from './style';
import { isRepeatable, operandText } from './syntax';

export interface WriteCode {
  method: string;
  reference: string;
  args: string[];
}

const VERSION_IN_URL = /firebase(?:js\/|@)(\d+)\.(\d+)/;

/** Writes Firestore calls at one place, in the flavour of the SDK that is used there. */
export class Dialect {
  readonly sdk: Sdk;
  /** The specifier that the SDK's functions are imported by. */
  readonly module: string;
  private readonly editor: FileEditor;
  private readonly at: Span;
  private readonly packages: Packages;

  constructor(editor: FileEditor, { sdk, sdkModule, site }: Trace, packages: Packages) {
    if (!sdk) throw new Refusal(`It is not clear which Firestore SDK ${where(site.facts, site.call)} uses.`);
    this.editor = editor;
    this.sdk = sdk;
    this.module = sdkModule ?? '';
    this.at = site.call;
    this.packages = packages;
  }

  /** Whether every version that the package accepts has a feature. */
  has(feature: { since: Versions } | undefined): boolean {
    const [, major, minor] = VERSION_IN_URL.exec(this.module)?.map(Number) ?? [];
    const isOlder = ([name, since]: [string, [number, number]]): boolean =>
      name === 'firebase' && major
        ? (major - since[0] || minor! - since[1]) < 0
        : this.packages.allowsOlder(this.editor.file.path, name, since);
    return !!feature && !Object.entries(feature.since).some(isOlder);
  }

  transform(name: string): string {
    return this.sdk.style === 'functions' ? this.sdkFunction(name) : `${this.fieldValue()}.${name}`;
  }

  /** `reference` must be safe to put a dot after. */
  write({ method, reference, args }: WriteCode): string {
    return this.sdk.style === 'functions'
      ? `${this.sdkFunction(functionFor(method))}(${[reference, ...args].join(', ')})`
      : `${reference}.${method}(${args.join(', ')})`;
  }

  /** `lineBreak` goes before each call of the chain. */
  batch(database: string, writes: WriteCode[], lineBreak: string): string {
    const start =
      this.sdk.style === 'functions'
        ? `${this.sdkFunction('writeBatch')}(${database})`
        : `${database}${lineBreak}.batch()`;
    return [start, ...writes.map(chainedWrite), '.commit()'].join(lineBreak);
  }

  /** The call up to its callback. */
  runTransaction(database: string): string {
    return this.sdk.style === 'functions'
      ? `${this.sdkFunction('runTransaction')}(${database}, `
      : `${database}.runTransaction(`;
  }

  /** A reference with an automatic ID. */
  newDocument(collection: string): string {
    return this.sdk.style === 'functions' ? `${this.sdkFunction('doc')}(${collection})` : `${collection}.doc()`;
  }

  /** The database that a reference starts from, if it has a name here. */
  databaseOf({ path }: { path: Path }, reference: Term, at = this.at): string | undefined {
    const { editor } = this;
    const [first] = path.segments;
    const seen = new Set<Term>();
    for (let link = throughNames(reference); link.kind === 'call' && !seen.has(link);) {
      seen.add(link);
      const receiver = this.sdk.style === 'chained' ? receiverOf(link) : undefined;
      const [parent, name] = receiver ? [receiver, link.args[0]] : link.args;
      if (!parent) break;
      const start = name && throughNames(name);
      const written = start?.kind === 'operation' ? start.operands[0] : start;
      const isTop =
        !path.unknown &&
        written?.kind === 'literal' &&
        String(written.value).replace(/^\//, '').split('/')[0] === first?.text;
      const isInReach = (part: Term): boolean =>
        part.kind === 'this'
          ? contains(part.owner, at)
          : part.kind !== 'name' || !part.variable || editor.isVisible(part.variable, at);
      const isOnce = path.segments.filter((segment) => segment.text === first?.text).length === 1;
      if (isTop && isOnce && isRepeatable(parent) && !someWithin(parent, (part) => !isInReach(part)))
        return joinedChain(operandText(editor.file, parent));
      link = throughNames(parent);
    }
    return undefined;
  }

  sdkFunction(name: string): string {
    return this.editor.imported(this.module, name, this.at);
  }

  private fieldValue(): string {
    const { editor, at, sdk } = this;
    const isOurs = (module: string): boolean => sdkOfModule(module, 'chained')?.namespace?.name === sdk.namespace?.name;
    const bindings = editor.bindingsAt(at).filter((binding) => isOurs(binding.module));
    const named = (name: string | undefined): string | undefined =>
      bindings.find((binding) => binding.name === name)?.variable.name;
    const path = [...(sdk.namespace?.path ?? []), 'FieldValue'];

    const alias = variablesByName(editor.facts)
      .get('FieldValue')
      ?.find((variable) => editor.isVisible(variable, at) && !editor.isImport(variable));
    if (alias || named('FieldValue')) return named('FieldValue') ?? 'FieldValue';
    if (named('firestore')) return `${named('firestore')}.FieldValue`;
    const whole = bindings.find(
      ({ name, module }) =>
        (name === undefined || name === 'default') &&
        (module === sdk.classes?.module || !path[1] || !/firestore$/.test(module)),
    );
    if (whole)
      return [whole.variable.name, ...(whole.module === sdk.classes?.module ? ['FieldValue'] : path)].join('.');
    if (sdk.classes && this.has(sdk.classes)) return editor.imported(sdk.classes.module, 'FieldValue', at);

    const { name, module } = sdk.namespace!;
    const isGlobal = this.module === '' && sdk.side === 'client';
    const root = isGlobal
      ? name
      : editor.imported(/^firebase(\/app)?$/.test(this.module) ? this.module : module, 'default', at, name);
    return [root, ...path].join('.');
  }
}

/** A write on a batch or a transaction, from its dot on. */
export function chainedWrite({ method, reference, args }: WriteCode): string {
  return `.${method}(${[reference, ...args].join(', ')})`;
}
