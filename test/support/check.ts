import { expect } from 'vitest';
import { scan } from './project';

const MARK = / *(?:\/\/|<!--) => (.*?)(?: -->)?$/;

/**
 * Scans a project whose lines say what must be found on them:
 *
 *   updateDoc(ref, data); // => hot-document; { path: 'posts/{id}', rate: 1.67 }
 *
 * Rule IDs, each with an optional `(severity)`, must be exactly the findings of the whole project, or of the rules in
 * `only`. An object is matched against the line's write, numbers to three digits. `no write` says that there is none.
 */
export function check(input: string | Record<string, string>, only?: string[]) {
  const files = typeof input === 'string' ? { 'app.tsx': input } : input;
  const claims = Object.entries(files).flatMap(([file, text]) =>
    text
      .split('\n')
      .flatMap((line, index) =>
        (MARK.exec(line)?.[1].split('; ') ?? []).map((claim) => ({ at: `${file}:${index + 1}`, claim })),
      ),
  );
  const report = scan(
    Object.fromEntries(Object.entries(files).map(([file, text]) => [file, text.replace(new RegExp(MARK, 'gm'), '')])),
  );
  expect([...report.skipped, ...report.partial]).toEqual([]);

  const isAboutWrite = ({ claim }) => claim.startsWith('{') || claim === 'no write';
  for (const { at, claim } of claims.filter(isAboutWrite)) {
    const writes = report.writes.filter((write) => `${write.file}:${write.line}` === at).map(toThreeDigits);
    if (claim === 'no write') expect(writes, at).toEqual([]);
    else expect(writes, at).toContainEqual(expect.objectContaining(new Function(`return ${claim}`)()));
  }

  const expected = claims.filter((one) => !isAboutWrite(one)).map(({ at, claim }) => `${at} ${claim}`);
  const found = report.findings
    .filter((finding) => !only || only.includes(finding.rule))
    .map(({ file, line, rule, severity }) => [`${file}:${line} ${rule}`, severity])
    .map(([finding, severity]) => (expected.includes(finding) ? finding : `${finding} (${severity})`));
  expect(found.sort()).toEqual(expected.sort());
  return report;
}

function toThreeDigits(write: object) {
  const round = ([key, value]) => [
    key,
    typeof value === 'number' && /rate$/i.test(key) ? Number(value.toPrecision(3)) : value,
  ];
  return Object.fromEntries(Object.entries(write).map(round));
}
