import { dirname } from 'node:path';
import { messageOf, type UserError } from '../../model/errors';
import type { Project, StateLocation } from '../../model/project';
import { ancestorsOf, nearestFolder, pathWithin } from '../../platform/files';
import { findCheckout } from '../../platform/git-files';
import { findConfigFile } from '../../project/config';
import { locateProject } from '../../project/locate';
import { readRegistry } from '../../project/registry';
import { findState } from '../../store/location';
import { anchorOf } from '../../store/project-identity';
import { scopeOfAll, tasksOfConversation } from '../../work/task-owner';
import { TaskStore } from '../../work/task-store';

/** A checkout that has a say in an edit, with the rules that hold there. */
export interface GatedCheckout {
  project: Project;
  scope: string[];
  /** While the configuration has one, neither `off_limits` nor the scope is known. */
  configError?: UserError;
}

interface Found extends GatedCheckout {
  /** The same for all worktrees of a project. */
  anchor: string;
  /** It has a configuration or a state, so someone has asked for the guard there. */
  isSetUp: boolean;
}

/** Finds the checkouts that have a say in an agent's edits. An agent's folder need not be where the file is. */
export class GatedCheckouts {
  private readonly byFolder = new Map<string, Promise<Found | undefined>>();

  /** `folders` are where the agent is now, and then its other roots and where it was started. */
  constructor(
    private readonly folders: readonly string[],
    private readonly conversation: string | undefined,
  ) {}

  /** One checkout for each project: those that the agent is in, the file's own, and those around that. */
  async of(file: string): Promise<GatedCheckout[]> {
    const agents = (await Promise.all(this.folders.map((folder) => this.at(folder)))).filter((it) => it !== undefined);
    const holders = (await this.around(dirname(file))).filter(({ isSetUp }) => isSetUp);
    // Of a project's worktrees the file's own decides, if the agent works there. Else the agent's does, and refuses.
    const isWithinReach = ({ project }: Found): boolean =>
      agents.some((it) => pathWithin(it.project.root, project.root) !== undefined);
    const chosen = new Map<string, Found>();
    for (const found of [...holders.filter(isWithinReach), ...agents, ...holders])
      if (!chosen.has(found.anchor)) chosen.set(found.anchor, found);
    return Promise.all([...chosen.values()].map((found) => this.withInheritedRules(found, agents)));
  }

  /** An agent's MCP server stays where it was started, and a configuration that is not committed stays there too. */
  private async withInheritedRules(found: Found, agents: Found[]): Promise<GatedCheckout> {
    const { project, anchor } = found;
    const started = agents.findLast((it) => it.anchor === anchor);
    const scope = found.scope.length > 0 ? found.scope : (started?.scope ?? []);
    const main = findConfigFile(project.root) || !findConfigFile(anchor) ? undefined : await this.at(anchor);
    const offLimits = main?.project.config.offLimits ?? project.config.offLimits;
    return { ...found, scope, project: { ...project, config: { ...project.config, offLimits } } };
  }

  /** The project of a folder, and then those that it lies in, such as a submodule's superproject. */
  private async around(folder: string): Promise<Found[]> {
    const found = await this.at(folder);
    if (!found) return [];
    const root = pathWithin(found.project.root, folder) === undefined ? undefined : found.project.root;
    const outer =
      root && dirname(root) !== root && mayLieInProject(dirname(root)) ? await this.around(dirname(root)) : [];
    return [found, ...outer];
  }

  private at(folder: string): Promise<Found | undefined> {
    const present = nearestFolder(folder);
    const found = this.byFolder.get(present) ?? find(present, this.conversation).catch(warnOf);
    this.byFolder.set(present, found);
    return found;
  }
}

/** A folder that only holds someone's checkouts is slow to open, and has no say. */
function mayLieInProject(folder: string): boolean {
  const registry = readRegistry();
  return findCheckout(folder) !== undefined || ancestorsOf(folder).some((it) => registry.has(it) || findConfigFile(it));
}

async function find(folder: string, conversation: string | undefined): Promise<Found> {
  let configError: UserError | undefined;
  const project = await locateProject(folder, { onConfigError: (error) => (configError = error) });
  // Where the state or the task cannot be read, the hard stops still apply.
  const state = configError ? undefined : await findState(project).catch(warnOf);
  const isSetUp = state !== undefined || findConfigFile(project.root) !== undefined;
  return {
    project,
    configError,
    scope: state ? activeScope(state, project.root, conversation) : [],
    anchor: anchorOf(project.root).anchor,
    isSetUp,
  };
}

function activeScope(state: StateLocation, root: string, conversation: string | undefined): string[] {
  try {
    return scopeOfAll(tasksOfConversation(new TaskStore(state, root).activeHere(), conversation));
  } catch (error) {
    return warnOf(error) ?? [];
  }
}

function warnOf(error: unknown): undefined {
  process.stderr.write(`ai-context: the scope is not checked: ${messageOf(error)}\n`);
  return undefined;
}
