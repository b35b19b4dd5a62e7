import { type Call, is, textsOf } from '../../../api';
import { isClosed } from '../../shapes/shape';
import { chainAround } from './chains';

/** The columns or fields that an insert gives, where the code lists all of them. Undefined for any other call. */
export function insertedBy(call: Call): string[] | undefined {
  const statement = typeof call.at(0) === 'string' ? textsOf(call.at(0))[0] : undefined;
  const listed = /^\s*insert\s+into\s+\S+?\s*\(([\w\s,"`]+)\)/i.exec(statement ?? '')?.[1];
  if (listed !== undefined) return listed.match(/\w+/g) ?? [];
  const chain = chainAround(call);
  if (chain.some(({ name = '' }) => /^(update|where|filter)/.test(name))) return undefined;
  if (call.name === 'save') return savedBy(call, chain);
  const last = chain.findLast(({ name = '' }) => /^(create|insert|values|upsert)$/.test(name));
  const given = last?.keywords ?? last?.at(0);
  const holder = last?.name === 'upsert' ? 'create' : 'data';
  const row = is(given, 'object') && given.keys().includes(holder) ? given.get(holder) : given;
  return is(row, 'object') && isClosed(row) ? call.evaluator.keys(row) : undefined;
}

/** `new Kiln({ name }).save()`, with the fields that are set in between. */
function savedBy({ evaluator, receiver }: Call, chain: readonly Call[]): string[] | undefined {
  const [made, next] = chain.slice(-2);
  const row = next && made?.facts.form === 'new' ? made.at(0) : undefined;
  const setLater = is(receiver, 'external') ? (receiver.added?.keys() ?? []) : [];
  return is(row, 'object') && isClosed(row) ? [...evaluator.keys(row), ...setLater] : undefined;
}
