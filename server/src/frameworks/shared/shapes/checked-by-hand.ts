import type { Expr } from '../../../model/code-facts';
import type { FunctionValue } from '../../api';
import { absentIn } from '../guards/lenient';
import { writtenName } from '../routing/handlers';
import type { InputField } from './object-schemas';

const REQUEST_BODY = /(^|\.)(req|request)\.(body|json)$|^readBody$/;

/** `const { name } = req.body; if (!name) return …`, and the other fields that are taken from the same body. */
export function checkedByHand({ file, scope }: FunctionValue): InputField[] {
  const fieldIn = (expr: Expr | undefined): string[] => {
    const read = file.boundTo(expr);
    if (typeof read !== 'object' || read?.kind !== 'member') return [];
    return REQUEST_BODY.test(writtenName({ file }, file.boundTo(read.object)) ?? '') ? [read.name] : [];
  };
  const picksByField = (test: Expr | undefined): boolean => {
    if (typeof test !== 'object' || test?.kind !== 'binary') return false;
    if (test.operator === '==') return typeof test.right === 'string' && fieldIn(test.left).length > 0;
    return picksByField(test.left) || picksByField(test.right);
  };
  const { returns, calls } = file.scope(scope);
  // After `if (action === 'cancel') return …`, only the other kinds of request are checked.
  const firstPick = returns.findIndex(({ when }) => picksByField(when));
  const common = firstPick < 0 ? returns.length : firstPick;
  const throwing = calls
    .map((at) => file.code.calls[at])
    .filter((it) => /(Error|Exception)$|^abort$/.test(file.lastNameOf(it?.callee) ?? ''))
    .filter((it) => (it?.reach?.returnsBefore ?? 0) <= common);
  const exits = [...returns.slice(0, common).map(({ when }) => when), ...throwing.map((it) => it?.reach?.when)];
  const required = exits.flatMap((when) => absentIn(when).flatMap(fieldIn));
  const read = file.code.bindings.flatMap((it) => (it.scope === scope ? fieldIn(it.value) : []));
  return [...new Set([...required, ...read])].map((name) => ({ names: [name], isRequired: required.includes(name) }));
}
