import { commandNameOf } from '../../languages/file-kinds';
import type { Edge } from '../../model/graph';
import type { NodeId } from '../../model/ids';
import { addToList } from '../../model/list-map';
import { instanceOf, type Site, symbolOf } from '../api';
import type { Framework } from '../framework';
import { findingsOf } from '../shared/assembly-input';
import { plainTextsIn } from '../shared/values';

/** What Django calls when it runs a command. */
const STEPS = ['add_arguments', 'handle'];

interface Command {
  kind: 'django-command';
  repo: string;
  name: string;
  steps: NodeId[];
}

interface CommandCall {
  kind: 'django-command-call';
  name: string;
  at: Site;
}

/** `call_command("sweep")` runs the `Command` in the file of that name. */
export const djangoCommands: Framework = {
  name: 'django commands',
  language: 'python',
  packages: ['django'],
  readsTests: true,

  onClass(command, tracer) {
    const { repo, path } = command.file;
    const name = command.facts.name === 'Command' ? commandNameOf(path) : undefined;
    if (name === undefined) return;
    const steps = STEPS.flatMap((step) => symbolOf(tracer.evaluator.member(instanceOf(command), step)) ?? []);
    tracer.emit<Command>({ kind: 'django-command', repo, name, steps });
  },

  onCall(call, tracer) {
    for (const name of call.name === 'call_command' && call.depth === 0 ? plainTextsIn(call.at(0)) : [])
      tracer.emit<CommandCall>({ kind: 'django-command-call', name, at: tracer.siteOf(call) });
  },

  assembleEdges(input) {
    const commands = new Map<string, Command[]>();
    for (const it of findingsOf<Command>(input, 'django-command')) addToList(commands, `${it.repo} ${it.name}`, it);
    return findingsOf<CommandCall>(input, 'django-command-call').flatMap(({ name, at }) => {
      const named = commands.get(`${at.repo} ${name}`) ?? [];
      const certainty = named.length === 1 ? 'static' : 'inferred';
      return named.flatMap(({ steps }) => steps.map((to): Edge => ({ kind: 'calls', ...at, to, certainty })));
    });
  },
};
