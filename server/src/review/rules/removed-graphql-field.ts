import { type FileKey, keyOf, type Location, locationOf } from '../../model/ids';
import type { ReviewFinding } from '../../model/review';
import { escapePattern } from '../../text/patterns';
import { type Change, placesOf, type Rule } from '../change';
import { graphqlIn, lineOfOffset } from '../graphql-texts';
import type { Inspector } from '../inspector';

const OBJECT_TYPE = /\b(?:type|interface)\s+(\w+)(?:\s+implements[\w\s&,]+)?(?:\s*@\w+(?:\([^)]*\))?)*\s*\{([^}]*)\}/g;
const FIELD = /(\w+)\s*:/g;
const ROOT_TYPE = /^(Query|Mutation|Subscription)$/;
/** NestJS and TypeGraphQL: the name among the decorator's options, or else the member's. */
const DECORATED =
  /@(?:Field|ResolveField|FieldResolver)\(((?:[^()]|\([^()]*\))*)\)\s*(?:@\w+\((?:[^()]|\([^()]*\))*\)\s*)*(?:(?:public|readonly|async|get|declare) )*(\w+)/g;
const GIVEN_NAME = /(?:^\s*|\bname:\s*)['"](\w+)['"]/;
const INPUT_CLASS = /@(?:InputType|ArgsType)\([^]*?\n\}/g;

/** A field of a type that the schema's text no longer has anywhere, and that a document still selects. */
export const removedGraphqlField: Rule = (change) => {
  const { before, after, comparison } = change;
  if (after.index.surface().nodes.graphql.length === 0) return [];
  const lost = comparison.files.map(keyOf).flatMap((key) => fieldsIn(before, key));
  // Which type a selection is of is not worked out, so a field of that name in any type may be what it means.
  const isDeclared = (name: string): boolean =>
    after.filesWith(name).some(({ key }) => fieldsIn(after, key).includes(name));
  return [...new Set(lost)]
    .filter((name) => !isDeclared(name))
    .flatMap((name): ReviewFinding[] => {
      const affected = placesOf(selectionsOf(change, name));
      const [first] = affected;
      const message = `The schema no longer has the field ${name}, which is still selected.`;
      const remedy = 'Restore the field, or change the documents.';
      return first
        ? [{ rule: 'removed-field', severity: 'error', subject: name, ...first, message, remedy, affected }]
        : [];
    });
};

function fieldsIn(state: Inspector, key: FileKey): string[] {
  const types = graphqlIn(state, key).flatMap(([text]) => [...text.matchAll(OBJECT_TYPE)]);
  const bodies = types.flatMap(([, name = '', body = '']) =>
    ROOT_TYPE.test(name) ? [] : body.replace(/\([^)]*\)|#.*/g, ''),
  );
  const decorated = (state.read(key) ?? '').replace(INPUT_CLASS, '').matchAll(DECORATED);
  return [
    ...bodies.flatMap((body) => Array.from(body.matchAll(FIELD), ([, name = '']) => name)),
    ...Array.from(decorated, ([, options = '', member = '']) => GIVEN_NAME.exec(options)?.[1] ?? member),
  ];
}

function selectionsOf({ after }: Change, name: string): Location[] {
  // Neither an alias, an argument nor a variable.
  const selected = new RegExp(String.raw`(?<![\w$@#])${escapePattern(name)}(?!\w|\s*:)`);
  const sending = new Set(
    after.index
      .surface()
      .sends.filter(({ kind, entries }) => kind === 'graphql' && entries.length > 0)
      .map(keyOf),
  );
  const files = after.filesWith(name).filter(({ key, role }) => role !== 'test' && sending.has(key));
  return files.flatMap(({ key }) =>
    graphqlIn(after, key).flatMap(([text, offset]) => {
      const at = /^\s*(query|mutation|subscription|fragment|\{)/.test(text) ? text.search(selected) : -1;
      return at < 0 ? [] : locationOf(key, lineOfOffset(after, key, offset + at));
    }),
  );
}
