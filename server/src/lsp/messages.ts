// What the server and the VS Code client agree on beyond the standard protocol.
import type { Location } from 'vscode-languageserver';

export const COMMANDS = {
  explain: 'firebreak.explain',
  applyFix: 'firebreak.applyFix',
  finishFix: 'firebreak.finishFix',
  scan: 'firebreak.scan',
  ramp: 'firebreak.ramp',
} as const;

/** The client's own command, which asks for the rate to ramp to. */
export const PLAN_RAMP = 'firebreak.planRamp';

export const SHOW_PAGE = 'firebreak/showPage';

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
