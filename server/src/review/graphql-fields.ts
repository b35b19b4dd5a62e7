import type { FileKey } from '../model/ids';
import { graphqlIn } from './graphql-texts';
import type { Inspector } from './inspector';

/** A field that a document can select. */
export interface SchemaField {
  owner: string;
  name: string;
  /** Without list and null marks. */
  type?: string;
  /** The classes from which its owner takes further fields. */
  bases: string[];
}

const OBJECT_TYPE = /\b(?:type|interface)\s+(\w+)(?:\s+implements[\w\s&,]+)?(?:\s*@\w+(?:\([^)]*\))?)*\s*\{([^}]*)\}/g;
const FIELD = /(\w+)\s*:[\s[]*(\w+)/g;
const ARGUMENTS_OR_PROSE = /"""[^]*?"""|"[^"\n]*"|\([^)]*\)|#.*/g;

const OPTIONS = String.raw`\(((?:[^()]|\([^()]*\))*)\)`;
const DECORATED_CLASS = new RegExp(
  String.raw`@(ObjectType|InterfaceType|Resolver|InputType|ArgsType)${OPTIONS}[^]*?\bclass\s+(\w+)([^{]*)`,
  'g',
);
const DECORATED_MEMBER = new RegExp(
  String.raw`@(Field|ResolveField|FieldResolver|Query|Mutation|Subscription)${OPTIONS}\s*(?:@\w+\((?:[^()]|\([^()]*\))*\)\s*)*` +
    String.raw`(?:(?:public|readonly|async|get|declare) )*(\w+)(?:[?!]?:\s*(\w+))?`,
  'g',
);
const GIVEN_NAME = /(?:^\s*|\bname:\s*)['"](\w+)['"]/;
const GIVEN_TYPE = /=>[\s[]*(\w+)/;

export function isRootType(name: string): boolean {
  return /^(Query|Mutation|Subscription)$/.test(name);
}

/** In a schema's text, or under the decorators of NestJS and TypeGraphQL. */
export function schemaFieldsIn(state: Inspector, key: FileKey): SchemaField[] {
  const written = graphqlIn(state, key).flatMap(([text]) => writtenFields(text));
  return [...written, ...decoratedFields(state.read(key) ?? '')];
}

/** Read off the text, since the parser refuses a whole schema for one interpolated list of fields. */
function writtenFields(schema: string): SchemaField[] {
  const types = schema.replace(ARGUMENTS_OR_PROSE, '').matchAll(OBJECT_TYPE);
  return [...types].flatMap(([, owner = '', body = '']) =>
    Array.from(body.matchAll(FIELD), ([, name = '', type]) => ({ owner, name, type, bases: [] })),
  );
}

function decoratedFields(code: string): SchemaField[] {
  const classes = [...code.matchAll(DECORATED_CLASS)];
  return [...code.matchAll(DECORATED_MEMBER)].flatMap((member) => {
    const [, decorator = '', options = '', memberName = '', annotation] = member;
    const enclosing = classes.findLast(({ index }) => index < member.index);
    const [, kind = '', classOptions = '', className = '', heritage = ''] = enclosing ?? [];
    if (kind === 'InputType' || kind === 'ArgsType') return [];
    const resolved =
      kind === 'Resolver' ? (GIVEN_TYPE.exec(classOptions) ?? /(\w+)/.exec(classOptions))?.[1] : undefined;
    return {
      owner: isRootType(decorator) ? decorator : (resolved ?? className),
      name: GIVEN_NAME.exec(options)?.[1] ?? memberName,
      type: GIVEN_TYPE.exec(options)?.[1] ?? annotation,
      bases: `${heritage} ${kind === 'Resolver' ? '' : classOptions}`.match(/\b[A-Z]\w*/g) ?? [],
    };
  });
}
