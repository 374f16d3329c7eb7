import { counted } from '../model/rates/factors';
import type { Analysis } from './analysis';

export function summaryLine(analyses: Analysis[]): string {
  const findings = analyses.flatMap((analysis) => analysis.findings);
  const writes = analyses.flatMap((analysis) => analysis.writes.filter((write) => !write.isEcho));
  const accepted = analyses.flatMap((analysis) => analysis.accepted).length;
  const skipped = analyses.flatMap((analysis) => analysis.skipped).length;
  const partial = new Set(analyses.flatMap((analysis) => analysis.partial.map(({ place }) => place.file))).size;
  const fileCount = analyses.reduce((sum, analysis) => sum + analysis.fileCount, 0);

  const bySeverity = (['error', 'warning', 'info'] as const).flatMap((severity) => {
    const count = findings.filter((finding) => finding.severity === severity).length;
    return count ? [severity === 'info' ? `${count} info` : counted(count, severity)] : [];
  });
  const none = `No ${accepted ? 'new ' : ''}findings${skipped + partial ? ' in what was analysed' : ''}`;
  const usesFirestore = analyses.some((analysis) => analysis.usesFirestore);
  return [
    ...(usesFirestore
      ? [
          bySeverity.join(', ') || none,
          `${counted(new Set(writes.map((write) => write.site.call)).size, 'write')} in ${counted(new Set(writes.map((write) => write.place.file)).size, 'file')}`,
        ]
      : [`No Firestore code in ${counted(fileCount, 'source file')}`]),
    ...(accepted ? [`${accepted} in the baseline`] : []),
    ...(skipped ? [`${skipped} skipped`] : []),
    ...(partial ? [`${counted(partial, 'file')} analysed in part`] : []),
  ].join(' · ');
}
