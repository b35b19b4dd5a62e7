import { declaredMember } from '../../graph/evaluator/classes';
import type { CallFact } from '../../model/code-facts';
import { locationOf, type NodeId } from '../../model/ids';
import type { Change } from '../change';
import type { Inspector } from '../inspector';
import { type LostUse, whatBecameOf } from './lost-imports';

/** Those of Pydantic, marshmallow and SQLAlchemy that are told their fields by name. */
const NAMES_FIELDS = /^((field_)?validator|field_serializer|validates)$/;

/** Validators of a field that their class no longer has. Pydantic then refuses to define the class. */
export function validatorsOfLostFields(change: Change): LostUse[] {
  const { before, after } = change;
  return change.changedPythonClasses.flatMap((id) => {
    const { file, facts } = after.classOf(id)?.value ?? {};
    if (!file || !facts) return [];
    const decorators = facts.members.flatMap((it) => it.decorators ?? []);
    const validators = decorators
      .flatMap((it) => (typeof it === 'object' && it?.kind === 'call' ? (file.code.calls[it.index] as CallFact) : []))
      .filter(({ callee }) => NAMES_FIELDS.test(file.lastNameOf(callee) ?? ''))
      .filter(({ keywords = [] }) => !keywords.some(([name]) => name === 'check_fields'));
    return validators.flatMap(({ args, line }) =>
      args
        .filter((name) => typeof name === 'string')
        .filter((name) => declares(before, id, name) && !declares(after, id, name))
        .map((name) => ({ ...whatBecameOf(change, name, facts.name), at: locationOf(file.key, line) })),
    );
  });
}

function declares(state: Inspector, type: NodeId, name: string): boolean {
  const found = state.classOf(type);
  return found !== undefined && declaredMember(found.evaluator, found.value, name) !== undefined;
}
