import { securityRulesOf, type Access, type Allow, type SecurityRules } from '../facts/security-rules';
import { DEFAULT_DATABASE } from '../workspace/firebase-project';
import type { Layout } from '../workspace/layout';
import type { Path, Segment } from './trace/traces';

/** The rules files that are deployed to a path's database. */
export function rulesFor(layout: Layout, path: Path): SecurityRules[] {
  const deployed = layout.firebase.rulesFiles.filter(
    ({ database }) => database === (path.database ?? DEFAULT_DATABASE),
  );
  return deployed.flatMap((one) => layout.files.read(one.path) ?? []).map(securityRulesOf);
}

/** The statements that can grant some access to some document of the path. */
export function allowsOn({ allows }: SecurityRules, path: Path, access: Access): Allow[] {
  return allows.filter(
    (allow) =>
      allow.access.includes(access) &&
      allow.condition !== 'false' &&
      (!!path.unknown || matches(allow.pattern, path.segments)),
  );
}

function matches(pattern: string[], segments: Segment[]): boolean {
  const fits = (part: string, segment: Segment | undefined): boolean =>
    !!segment && (part.startsWith('{') || segment.kind !== 'constant' || part === segment.text);
  // For each number of segments, whether the pattern so far can take exactly that many.
  let takes = [true, ...segments.map(() => false)];
  for (const part of pattern) {
    const [before, least] = [takes, takes.indexOf(true)];
    if (least < 0) return false;
    takes = before.map((_, count) =>
      part.endsWith('=**}') ? count >= least : !!before[count - 1] && fits(part, segments[count - 1]),
    );
  }
  return takes.at(-1)!;
}
