import {
  commands,
  EventEmitter,
  ThemeColor,
  ThemeIcon,
  TreeItem,
  TreeItemCollapsibleState,
  window,
  type Disposable,
  type TreeDataProvider,
} from 'vscode';
import { inertText } from '../../server/src/lsp/escape';
import { OPEN_PLACE, type MapSpot, type MapWriter, type WriteMap } from '../../server/src/lsp/messages';

const VIEW_ID = 'firebreak.writeMap';
/** More open rows than this would push the ranking off the screen. */
const SPOTS_EXPANDED = 3;
const WRITERS_SHOWN = 4;

type Row = TreeItem & { children?: Row[] };

/** Documents and index ranges, hottest first, each with its writers. */
export class WriteMapView implements TreeDataProvider<Row>, Disposable {
  private readonly changed = new EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = window.createTreeView(VIEW_ID, { treeDataProvider: this });
  private spots: MapSpot[] = [];

  show({ headline, summary, isComplete, spots }: WriteMap): void {
    const hot = spots.filter(({ isHot }) => isHot).length;
    this.view.message = inertText(isComplete ? `${headline}.` : `${headline}. ${summary}.`);
    this.view.badge = hot ? { value: hot, tooltip: `${hot} over budget` } : undefined;
    if (JSON.stringify(spots) === JSON.stringify(this.spots)) return;
    this.spots = spots;
    this.changed.fire();
  }

  /** The view stays out of projects that have no Firestore. */
  async enable(): Promise<void> {
    await commands.executeCommand('setContext', 'firebreak.isRunning', true);
  }

  async focus(): Promise<void> {
    await this.enable();
    await commands.executeCommand(`${VIEW_ID}.focus`);
  }

  showMessage(message: string): void {
    this.view.message = inertText(message);
  }

  getChildren(row?: Row): Row[] {
    if (row) return row.children ?? [];
    const ids = new Set<string>();
    return this.spots.map((spot, rank) => {
      // An ID keeps a row open as the ranking changes. Two databases can hold one name.
      let id = `${spot.kind} ${spot.name}`;
      if (ids.has(id)) id += ` ${rank}`;
      ids.add(id);
      return { ...spotRow(spot, rank), id };
    });
  }

  getTreeItem(row: Row): TreeItem {
    return row;
  }

  dispose(): void {
    this.view.dispose();
    this.changed.dispose();
  }
}

function spotRow({ kind, name, isHot, load, standing, writers }: MapSpot, rank: number): Row {
  const { Expanded, Collapsed } = TreeItemCollapsibleState;
  const calmIcon = new ThemeIcon(kind === 'document' ? 'note' : 'list-ordered');
  return {
    ...new TreeItem(inertText(name), isHot && rank < SPOTS_EXPANDED ? Expanded : Collapsed),
    description: `${load} · ${standing}`,
    tooltip: inertText(`The busiest ${kind} of ${name}\n${load} · ${standing}`),
    iconPath: isHot ? new ThemeIcon('flame', new ThemeColor('list.warningForeground')) : calmIcon,
    children: writerRows(writers),
  };
}

function writerRows(writers: MapWriter[]): Row[] {
  const rows = writers.map(writerRow);
  if (rows.length <= WRITERS_SHOWN + 1) return rows;
  const children = rows.slice(WRITERS_SHOWN);
  const more = {
    label: `${children.length} more writers`,
    iconPath: new ThemeIcon('ellipsis'),
    collapsibleState: TreeItemCollapsibleState.Collapsed,
    children,
  };
  return [...rows.slice(0, WRITERS_SHOWN), more];
}

function writerRow({ label, path, load, location }: MapWriter): Row {
  return {
    label: inertText(label),
    description: load,
    tooltip: inertText(path),
    iconPath: new ThemeIcon('edit'),
    command: { title: 'Go to this write', command: OPEN_PLACE, arguments: [location] },
  };
}
