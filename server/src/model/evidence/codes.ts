/** gRPC's status codes, by number. */
const CODES = [
  'OK',
  'CANCELLED',
  'UNKNOWN',
  'INVALID_ARGUMENT',
  'DEADLINE_EXCEEDED',
  'NOT_FOUND',
  'ALREADY_EXISTS',
  'PERMISSION_DENIED',
  'RESOURCE_EXHAUSTED',
  'FAILED_PRECONDITION',
  'ABORTED',
  'OUT_OF_RANGE',
  'UNIMPLEMENTED',
  'INTERNAL',
  'UNAVAILABLE',
  'DATA_LOSS',
  'UNAUTHENTICATED',
] as const;
export type Code = (typeof CODES)[number];

/** The errors that too much load gives. */
export const LOAD_CODES = ['ABORTED', 'DEADLINE_EXCEEDED', 'RESOURCE_EXHAUSTED'] as const;
export type LoadCode = (typeof LOAD_CODES)[number];

const WRITE_METHOD = /(^|[./])(Commit|Write|BatchWrite|(Create|Update|Delete)Document)$/i;

/** From its number, or its name in any spelling. */
export function codeOf(written: unknown): Code | undefined {
  const text = String(written)
    .replace(/[\s_-]/g, '')
    .toUpperCase();
  if (/^\d+$/.test(text)) return CODES[Number(text)];
  return text === 'SUCCESS' ? 'OK' : CODES.find((code) => code.replaceAll('_', '') === text);
}

export function isLoadCode(code: string): code is LoadCode {
  return (LOAD_CODES as readonly string[]).includes(code);
}

export function isWriteMethod(method: string): boolean {
  return WRITE_METHOD.test(method);
}
