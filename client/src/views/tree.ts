import * as vscode from 'vscode';
import { messageOf, type Context } from '../context';
import { inEditorTerms } from '../editor-terms';
import { describePlace, openCommand, type Place } from '../locations';

/** A row of a view. Its children are asked for when it is expanded. */
export interface TreeNode {
  label: string;
  /** Keeps the row expanded or selected across refreshes. The label by default. */
  key?: string;
  description?: string;
  tooltip?: string;
  /** A codicon's name. */
  icon?: string;
  /** A theme colour's id, for the icon. */
  colour?: string;
  /** Shows the icon theme's icon for this file or folder. */
  resource?: { uri: vscode.Uri; isFolder: boolean };
  /** The evidence that a click opens. */
  place?: Place;
  command?: vscode.Command;
  /** What commands such as Show Flow act on. */
  target?: string;
  /** For the `viewItem` conditions of menus. */
  contextValue?: string;
  expanded?: boolean;
  checkbox?: { checked: boolean; set(checked: boolean): Promise<unknown> };
  children?: () => TreeNode[] | Promise<TreeNode[]>;
}

export interface View {
  /** As in `package.json`. */
  id: string;
  roots(context: Context): TreeNode[] | Promise<TreeNode[]>;
  badge?(context: Context): vscode.ViewBadge | undefined;
  /** Beside its title: its filter, or what it compares with. */
  description?(context: Context): string | undefined;
}

/** A heading with its rows and their number, or nothing where there are none. */
export function section(label: string, icon: string, rows: TreeNode[], more: Partial<TreeNode> = {}): TreeNode[] {
  return rows.length > 0 ? [{ label, icon, description: String(rows.length), children: () => rows, ...more }] : [];
}

export class TreeProvider implements vscode.TreeDataProvider<TreeNode> {
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly ids = new WeakMap<TreeNode, string>();

  constructor(
    private readonly context: Context,
    private readonly view: View,
  ) {}

  refresh(): void {
    this.changed.fire(undefined);
  }

  /** Without a project there are no rows, and the view shows its welcome text. */
  async getChildren(parent?: TreeNode): Promise<TreeNode[]> {
    if (this.context.server.state.phase !== 'ready') return [];
    try {
      return this.identify(await (parent ? (parent.children?.() ?? []) : this.view.roots(this.context)), parent);
    } catch (error) {
      this.context.log.error(`${this.view.id}: ${messageOf(error)}`);
      return [{ label: inEditorTerms(messageOf(error)), icon: 'error', colour: 'errorForeground' }];
    }
  }

  getTreeItem(node: TreeNode): vscode.TreeItem {
    const { server } = this.context;
    const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
    const item = new vscode.TreeItem(node.label, node.children ? (node.expanded ? Expanded : Collapsed) : None);
    item.id = this.ids.get(node);
    item.description = node.description;
    item.tooltip = [node.tooltip ?? node.label, node.place && describePlace(server, node.place)]
      .filter(Boolean)
      .join('\n');
    item.accessibilityInformation = { label: [node.label, node.description].filter(Boolean).join(', ') };
    item.contextValue = node.contextValue;
    const { Checked, Unchecked } = vscode.TreeItemCheckboxState;
    if (node.checkbox) item.checkboxState = node.checkbox.checked ? Checked : Unchecked;
    item.command = node.command ?? (node.place && openCommand(server, node.place));
    item.resourceUri = node.resource?.uri;
    if (node.icon)
      item.iconPath = new vscode.ThemeIcon(node.icon, node.colour ? new vscode.ThemeColor(node.colour) : undefined);
    else if (node.resource) item.iconPath = node.resource.isFolder ? vscode.ThemeIcon.Folder : vscode.ThemeIcon.File;
    return item;
  }

  /** The editor rejects two rows with one id, so equal siblings are numbered. */
  private identify(nodes: TreeNode[], parent?: TreeNode): TreeNode[] {
    const seen = new Map<string, number>();
    for (const node of nodes) {
      const key = node.key ?? node.label;
      seen.set(key, (seen.get(key) ?? 0) + 1);
      this.ids.set(node, `${parent ? this.ids.get(parent) : ''}\n${seen.get(key)} ${key}`);
    }
    return nodes;
  }
}
