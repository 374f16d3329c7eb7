import { securityRulesOf, type Access, type Allow, type SecurityRules } from '../facts/security-rules';
import { DEFAULT_DATABASE } from '../workspace/firebase-project';
import type { Layout } from '../workspace/layout';
import type { Path } from './trace/traces';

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

function matches([part, ...pattern]: string[], segments: Path['segments']): boolean {
  const [segment, ...rest] = segments;
  if (part === undefined) return !segment;
  if (part.endsWith('=**}')) return matches(pattern, segments) || (!!segment && matches([part, ...pattern], rest));
  return (
    !!segment &&
    (part.startsWith('{') || segment.kind !== 'constant' || part === segment.text) &&
    matches(pattern, rest)
  );
}
