import { keyOf } from '../../model/ids';
import type { ReviewFinding } from '../../model/review';
import { placesOf, type Rule } from '../change';
import { isRootType, type SchemaField, schemaFieldsIn } from '../graphql-fields';
import { type Selection, selectionsIn } from '../graphql-texts';
import type { Inspector } from '../inspector';

/** A field that its type no longer has, and that a document still selects. */
export const removedGraphqlField: Rule = ({ before, after, comparison }) => {
  if (after.index.surface().nodes.graphql.length === 0) return [];
  const fieldsOfChange = (state: Inspector): SchemaField[] =>
    comparison.files.flatMap((file) => schemaFieldsIn(state, keyOf(file)));
  const kept = new Set(fieldsOfChange(after).map(({ owner, name }) => `${owner}.${name}`));
  const lost = fieldsOfChange(before).filter(({ owner, name }) => !isRootType(owner) && !kept.has(`${owner}.${name}`));
  return [...new Set(lost.map(({ name }) => name))].flatMap((name) => {
    const owners = new Set(lost.filter((it) => it.name === name).map(({ owner }) => owner));
    const selections = selectionsNamed(after, name, owners);
    if (selections.length === 0) return [];
    const isInAnyType = after
      .filesWith(name)
      .some(({ key }) => schemaFieldsIn(after, key).some((it) => it.name === name));
    if (!isInAnyType) return stillSelected('The schema', name, selections);
    return [...owners].flatMap((owner) =>
      hasField(after, owner, name) ? [] : selectedOn(after, owner, name, selections),
    );
  });
};

/** A selection's type is read off the name of the field around it, which other types may have too. */
function selectedOn(state: Inspector, owner: string, name: string, selections: Selection[]): ReviewFinding[] {
  const holders = fieldsNear(state, owner).flatMap((it) => (it.type === owner ? it.name : []));
  const isOn = ({ within }: Selection, fields: string[]): boolean =>
    within.type === owner || fields.includes(within.field ?? '');
  const likely = selections.filter((it) => isOn(it, holders));
  if (likely.length === 0) return [];
  const onlyOfOwner = holders.filter((holder) =>
    fieldsNear(state, holder).every((it) => it.name !== holder || it.type === owner),
  );
  const certain = likely.filter((it) => isOn(it, onlyOfOwner));
  if (certain.length > 0) return stillSelected(owner, name, certain);
  return stillSelected(owner, name, likely).map((finding) => ({
    ...finding,
    severity: 'warning',
    message: `${finding.message} Not certain: the field around it may be of another type.`,
  }));
}

function stillSelected(owner: string, name: string, selections: Selection[]): ReviewFinding[] {
  const affected = placesOf(selections.map(({ at }) => at));
  const [first] = affected;
  const message = `${owner} no longer has the field ${name}, which is still selected.`;
  const remedy = 'Restore the field, or change the documents.';
  return first
    ? [{ rule: 'removed-field', severity: 'error', subject: name, ...first, message, remedy, affected }]
    : [];
}

function hasField(state: Inspector, owner: string, name: string): boolean {
  const types = new Set([owner]);
  for (const type of types) {
    const fields = fieldsNear(state, type).filter((it) => it.owner === type);
    // A class without fields of its own, or one that is not read, may have any.
    const isUnread = fields.length === 0 && state.index.symbolsNamed(type).length > 0;
    if (isUnread || fields.some((it) => it.name === name)) return true;
    for (const base of fields.flatMap(({ bases }) => bases)) types.add(base);
  }
  return false;
}

/** Those of the files that spell a word. */
function fieldsNear(state: Inspector, word: string): SchemaField[] {
  return state.filesWith(word).flatMap(({ key }) => schemaFieldsIn(state, key));
}

/** A file that sends nothing to the project may ask another server, so only its fragments on the owners count. */
function selectionsNamed(state: Inspector, name: string, owners: ReadonlySet<string>): Selection[] {
  const sends = state.index.surface().sends.filter(({ kind, entries }) => kind === 'graphql' && entries.length > 0);
  const sending = new Set(sends.map(keyOf));
  const isOurs = ({ at, within }: Selection): boolean => sending.has(keyOf(at)) || owners.has(within.type ?? '');
  const files = state.filesWith(name).filter(({ role }) => role !== 'test');
  return files
    .flatMap(({ key }) => selectionsIn(state, key))
    .filter((it) => it.field.name.value === name && isOurs(it));
}
