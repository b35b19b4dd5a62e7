import { findNodeAtLocation, getNodePath, getNodeValue, type Node } from 'jsonc-parser';
import { asciiJson, isBlank, nodeAt, withItem, withObject, without, withValue } from './json-edit';
import type { Part } from './part';
import { programOfHook, shellCommand } from './program';

export interface HooksOptions {
  /** The member that holds the events. */
  key?: string;
  /** Whether the file needs `"version": 1`. */
  versioned?: boolean;
  /** What follows the command, for when it fails. */
  ending?: string;
  /** Our entry in each event's list. */
  entries: (command: string) => Record<string, object>;
}

/** The objects below `node` whose command is our hook. */
function ourHandlers(node: Node | undefined): Node[] {
  if (!node) return [];
  if (node.type === 'object' && programOfHook(commandOf(node))) return [node];
  return node.children?.flatMap(ourHandlers) ?? [];
}

const commandOf = (handler: Node): unknown => (getNodeValue(handler) as { command?: unknown }).command;

/** A handler goes with its group, unless that holds another. */
function entryAround(handler: Node): Node {
  const group = handler.parent?.parent?.parent;
  const isAlone = handler.parent?.children?.length === 1 && group?.parent?.type === 'array';
  return isAlone ? group : handler;
}

function withText(text: string, holder: Node, field: string, value: string): string {
  const { offset, length } = findNodeAtLocation(holder, [field]) as Node;
  return text.slice(0, offset) + asciiJson(value) + text.slice(offset + length);
}

/** Earlier releases matched only the editing tools, with which today's matcher begins. Any other is the user's own. */
function withSearchTools(text: string, handler: Node | undefined, { matcher }: { matcher?: string }): string {
  const entry = handler && entryAround(handler);
  const old = entry && (getNodeValue(entry) as { matcher?: unknown }).matcher;
  const isEarlier =
    typeof old === 'string' && matcher?.replace(/\|(Bash\|Grep.*|Grep\|Shell|\^\(grep_search.*)$/, '') === old;
  return entry && matcher && isEarlier && matcher !== old ? withText(text, entry, 'matcher', matcher) : text;
}

export function jsonHooks(
  file: string,
  client: string,
  { key = 'hooks', versioned, ending = '', entries }: HooksOptions,
): Part {
  const handlersIn = (text: string, ...event: string[]): Node[] =>
    isBlank(text) ? [] : ourHandlers(nodeAt(text, [key, ...event], event.length ? 'array' : 'object'));
  const removed = (text: string, ...event: string[]): string => {
    const [handler] = handlersIn(text, ...event);
    return handler ? removed(without(text, getNodePath(entryAround(handler))), ...event) : text;
  };
  return {
    kind: 'hooks',
    file,
    add(given, { program }) {
      let text = withObject(given);
      if (versioned && !nodeAt(text, ['version'])) text = withValue(text, ['version'], 1);
      const command = shellCommand(program, ['hook', client]) + ending;
      for (const [event, entry] of Object.entries(entries(command))) {
        // One that starts the right program stays as the user has tuned it, but for how its command ends.
        const [own, ...more] = handlersIn(text, event);
        if (!own || more.length > 0 || programOfHook(commandOf(own)) !== programOfHook(command))
          text = withItem(removed(text, event), [key, event], entry);
        else if (commandOf(own) !== command) text = withText(text, own, 'command', command);
        text = withSearchTools(text, handlersIn(text, event)[0], entry);
      }
      return text;
    },
    remove: (text) =>
      handlersIn(text).length ? removed(text).replace(/^\s*\{(?:\n {2}"version": 1\n)?\}\s*$/, '') : text,
    programs(text) {
      const programs = handlersIn(text).flatMap((it) => programOfHook(commandOf(it)) ?? []);
      return programs.length ? programs : undefined;
    },
  };
}
