import type { Connection } from 'vscode-languageserver';
import type { ClientSupport } from './client-support';
import type { Documents } from './documents';
import type { Projects } from './projects';

/** What every feature of one client's server shares. */
export interface Session {
  connection: Connection;
  support: ClientSupport;
  documents: Documents;
  projects: Projects;
}
