import type { CallFact, MemberFact } from '../../../../model/code-facts';
import { dependsOn } from '../../../../model/dependencies';
import { remembered } from '../../../../model/list-map';
import { type ClassValue, type CodeFile, type Evaluator, is } from '../../../api';
import { filesNamed } from '../../files-named';

/** Where Python's ORMs, which let models name each other in text, usually have them. */
export function modelFiles(evaluator: Evaluator): CodeFile[] {
  return filesNamed(evaluator, 'models');
}

/** The class that `from` means by a name in text: its own, or else the only one among the model files that `fits`. */
export function modelNamed(
  evaluator: Evaluator,
  from: CodeFile,
  name: string,
  fits: (file: CodeFile) => boolean = () => true,
): ClassValue | undefined {
  const declaredIn = (file: CodeFile): ClassValue[] => {
    evaluator.dependOnName(file, name);
    const index = file.code.classes.findIndex((it) => it.name === name && it.scope === 0);
    const value = index < 0 ? undefined : evaluator.classAt(evaluator.moduleFrame(file), index);
    return is(value, 'class') ? [value] : [];
  };
  const own = fits(from) ? declaredIn(from) : [];
  const [only, ...others] = own.length > 0 ? own : modelFiles(evaluator).filter(fits).flatMap(declaredIn);
  return others.length === 0 ? only : undefined;
}

/** A field that a call of one of some names makes. */
export interface FieldCall {
  owner: () => ClassValue;
  className: string;
  member: MemberFact;
  callee: string;
  facts: CallFact;
}

const fieldsByEvaluator = new WeakMap<Evaluator, Map<RegExp, FieldCall[]>>();

/** All such fields of the model files, told by their text alone. They give the other end of a relation. */
export function fieldCalls(evaluator: Evaluator, names: RegExp): FieldCall[] {
  const byNames = remembered(fieldsByEvaluator, evaluator, () => new Map<RegExp, FieldCall[]>());
  return remembered(byNames, names, () =>
    modelFiles(evaluator).flatMap((file) => fieldCallsIn(evaluator, file, names)),
  );
}

function fieldCallsIn(evaluator: Evaluator, file: CodeFile, names: RegExp): FieldCall[] {
  evaluator.dependOn(dependsOn.layout(file.key));
  return file.code.classes.flatMap(({ name: className, members }, index) =>
    members.flatMap((member) => {
      const { value } = member;
      const facts = typeof value === 'object' && value?.kind === 'call' ? file.code.calls[value.index] : undefined;
      const callee = file.lastNameOf(facts?.callee) ?? '';
      const owner = (): ClassValue => evaluator.classAt(evaluator.moduleFrame(file), index);
      return facts && names.test(callee) ? [{ owner, className, member, callee, facts }] : [];
    }),
  );
}
