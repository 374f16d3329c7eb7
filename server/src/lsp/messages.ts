// What the server and the VS Code client agree on beyond the standard protocol.
import type { Location } from 'vscode-languageserver';

export const COMMANDS = {
  explain: 'firebreak.explain',
  applyFix: 'firebreak.applyFix',
  finishFix: 'firebreak.finishFix',
  scan: 'firebreak.scan',
  ramp: 'firebreak.ramp',
  measure: 'firebreak.measure',
} as const;

/** The client's own command, which asks for the rate to ramp to. */
export const PLAN_RAMP = 'firebreak.planRamp';

/** The client's own command, which takes a `Location`. */
export const OPEN_PLACE = 'firebreak.openPlace';

export const SHOW_PAGE = 'firebreak/showPage';
/** A notification that the answers to the two requests below may have changed. */
export const CHANGED = 'firebreak/changed';
/** A request for a `WriteMap`. */
export const WRITE_MAP = 'firebreak/writeMap';
/** A request for the report, as a page of HTML. */
export const REPORT = 'firebreak/report';

export interface InitializationOptions {
  /** The client shows `SHOW_PAGE` notifications, and has VS Code's refactor preview. */
  pages?: boolean;
  /** The `firebreak` settings, so that the first lenses already follow them. */
  settings?: unknown;
}

export interface ShowPageParams {
  page: Page;
  /** An update replaces the page on show, but never brings back a panel that was closed. */
  reason: 'request' | 'update';
}

/** A rate's derivation or a fix's plan. Every string is plain text that may hold the user's own words. */
export interface Page {
  title: string;
  sections: PageSection[];
}

export interface PageSection {
  heading: string;
  numbered?: boolean;
  lines: PageLine[];
}

export interface PageLine {
  text: string;
  link?: { label: string; location: Location };
  code?: string;
}

/** All are URIs. */
export interface MeasureArguments {
  folder: string;
  logs: string[];
}

export interface WriteMap {
  headline: string;
  summary: string;
  /** Of what breaks first. Undefined if that is over budget with any number of users. */
  breakEvenUsers: number | undefined;
  /** Every file was analysed to its end. */
  isComplete: boolean;
  /** The hottest first. */
  spots: MapSpot[];
}

export interface MapSpot {
  kind: 'document' | 'index range';
  name: string;
  isHot: boolean;
  load: string;
  standing: string;
  writers: MapWriter[];
}

export interface MapWriter {
  label: string;
  path: string;
  load: string;
  location: Location;
}

/** For a link in a panel. */
export function placeHref(location: Location): string {
  return `command:${OPEN_PLACE}?${encodeURIComponent(JSON.stringify([location]))}`;
}
