import { isDeepStrictEqual } from 'node:util';
import { SCHEMA_WORDS, typesInCode } from '../../frameworks/graphql/schema';
import { typesInText } from '../../frameworks/graphql/schema/text';
import type { SchemaField, TypePart } from '../../frameworks/graphql/schema/types';
import type { FileKey } from '../../model/ids';
import { addToList } from '../../model/list-map';
import type { Inspector } from '../inspector';
import type { GraphqlText } from './texts';

/** The types of a project's GraphQL schemas, as far as they can be read. */
export class Schema {
  private readonly parts = new Map<string, TypePart[]>();

  constructor(state: Inspector, texts: readonly GraphqlText[]) {
    const files = SCHEMA_WORDS.flatMap((word) => state.filesWith(word)).filter(({ role }) => role === 'source');
    const inCode = [...new Set(files.map(({ key }) => key))].flatMap((key) => typesDeclaredBy(state, key));
    const written = texts.flatMap(({ document, holes }) => typesInText(document, holes));
    // A print of the schema stays as it was until somebody makes it again.
    const declared = new Set(inCode.flatMap(({ name, isAddition }) => (isAddition ? [] : name)));
    const isPrint = ({ name, isAddition }: TypePart): boolean => !isAddition && declared.has(name);
    for (const part of [...inCode, ...written.filter((it) => !isPrint(it))]) addToList(this.parts, part.name, part);
  }

  has(type: string): boolean {
    return this.parts.has(type);
  }

  /** Where its declarations disagree, only its name is known. */
  field(type: string, name: string): SchemaField | undefined {
    const all = this.partsOf(type).flatMap(({ fields }) => fields.filter((it) => it.name === name));
    const agreed = <T>(values: (T | undefined)[]): T | undefined => {
      const [first, ...others] = values.filter((it) => it !== undefined);
      return others.every((it) => isDeepStrictEqual(it, first)) ? first : undefined;
    };
    const traitOf = <K extends keyof SchemaField>(trait: K): SchemaField[K] | undefined =>
      agreed(all.map((it) => it[trait]));
    return (
      all[0] && {
        name,
        type: traitOf('type'),
        args: traitOf('args'),
        argumentTypes: traitOf('argumentTypes'),
        isRequired: traitOf('isRequired'),
      }
    );
  }

  fieldsOf(type: string): SchemaField[] {
    const names = new Set(this.partsOf(type).flatMap(({ fields }) => fields.map(({ name }) => name)));
    return [...names].flatMap((name) => this.field(type, name) ?? []);
  }

  /** Whether all the fields of a type are known. */
  isClosed(type: string): boolean {
    const parts = this.partsOf(type);
    return parts.length > 0 && !parts.some(({ isOpen }) => isOpen);
  }

  private partsOf(type: string): TypePart[] {
    const own = this.parts.get(type) ?? [];
    return [...own, ...own.flatMap(({ interfaces = [] }) => interfaces.flatMap((it) => this.parts.get(it) ?? []))];
  }
}

export function typesDeclaredBy(state: Inspector, key: FileKey): TypePart[] {
  const tracer = state.tracer(key);
  return tracer ? typesInCode(tracer) : [];
}
