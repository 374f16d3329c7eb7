import { ExportError } from '../../workspace/exports';

/** Google's APIs answer in pages, and each but the last has a token for the next. */
export class Pages {
  private readonly unfinished = new Map<string, string>();
  private readonly finished = new Set<string>();

  add(listing: string, file: string, nextPageToken: unknown): void {
    if (nextPageToken) this.unfinished.set(listing, file);
    else this.finished.add(listing);
  }

  checkComplete(): void {
    for (const [listing, file] of this.unfinished) {
      if (this.finished.has(listing)) continue;
      throw new ExportError(
        `${file}: it is one page of a longer answer, since it has a nextPageToken. Fetch the other pages with pageToken, and name them all.`,
      );
    }
  }
}
