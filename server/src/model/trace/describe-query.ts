import { fieldPathOf, stringOf, type Constraint, type Reference } from '../interpret/values';
import { isKeyed } from './fan-out';
import type { Query } from './traces';

export function describeQuery(query: Reference): Query {
  const { constraints } = query;
  return {
    fields: constraints.flatMap(fieldsOf),
    hasLimit: constraints.some(({ name }) => name.startsWith('limit') || name === 'findNearest'),
    isKeyed: isKeyed(query),
    isById: constraints.some(isOnId),
  };
}

function fieldsOf({ name, args }: Constraint): string[] {
  if (name === 'unknown' || name === 'aggregate') return ['{}'];
  if (name === 'and' || name === 'or')
    return args.map((arg) => arg()).flatMap((one) => (one.kind === 'constraint' ? fieldsOf(one) : ['{}']));
  return (name === 'where' || name === 'orderBy') && args[0]
    ? [
        fieldPathOf(args[0]())
          .join('.')
          .replace(/\{[^}]*\}/g, '{}'),
      ]
    : [];
}

function isOnId({ name, args: [field, operator] }: Constraint): boolean {
  const key = name === 'where' && ['==', 'in'].includes(stringOf(operator?.()) ?? '') ? field?.() : undefined;
  return key?.kind === 'opaque' ? key.name === 'documentId' : stringOf(key) === '__name__';
}
