import { wordsOf } from '../../text/words';
import {
  type Call,
  classMember,
  type ClassValue,
  type Evaluator,
  externalBases,
  type ExternalValue,
  is,
  stepsOf,
  type Value,
} from '../api';
import { drizzleRefs } from '../drizzle/tables';
import type { Framework } from '../framework';
import { prismaRef } from '../prisma/models';
import type { Ref, UseFinding } from '../shared/tables/findings';
import { isMigrationScript } from '../shared/tables/migrations/paths';
import { classesOf, classId, metaModelsOf } from '../shared/tables/reading/classes';
import { entriesOf, externalsOf } from '../shared/tables/reading/values';

const WRITES =
  /^(add(_(root|child|sibling|many|all))?|move(_to)?|import_data|undelete|restore|(bulk_|db_|soft_?|get_or_)?(create|insert|update|upsert|save|delete|remove|destroy|invalidate)([A-Z_]\w*)?)$/i;
const READS = /^(paginate\w*|(get|find|list|count|exists|select)([A-Z_]\w*)?)$/;
/** Their own readers know more of these, and the empty name is the language's. */
const READ_ELSEWHERE =
  /^(|django|rest_framework|sql(alchemy|model)|flask_sqlalchemy|typeorm|sequelize(-typescript)?|mongoose|drizzle-orm|@prisma\/client|pydantic|typing|abc|builtins)$/;
/** What a library calls a class that queries for a model. A queue or a cache may be given one too. */
const GIVES_ACCESS = /(crud\w*|repo(sitory)?(service)?|dao|datastore|adapter|lucia|modelresource)\W*$/i;

/**
 * Libraries on top of an ORM: ready-made repositories, pagination, and bases that give a model more methods. What one
 * does is told by its method's name alone, so these uses are inferred.
 */
export const modelHelpers: Framework = {
  name: 'model helpers',
  language: 'any',
  packages: [/sequelize|typeorm|alchemy|sqlmodel|prisma|drizzle|^django/i],

  onCall(call, tracer) {
    const { name = '' } = call;
    const access = WRITES.test(name) ? 'writes' : READS.test(name) ? 'reads' : undefined;
    if (!access || call.depth > 0 || isMigrationScript(call.file)) return;
    const refs = externalsOf(call.callee).flatMap((callee) => [
      ...(access === 'writes' && !/^(save|delete)$/.test(name) ? inheritingModels(call.evaluator, callee) : []),
      ...(name.startsWith('paginate') ? [call.receiver, ...call.args].flatMap(modelsIn) : []),
      ...(isOfHelper(callee) ? namedIn(name, modelsGivenTo(call.evaluator, callee)) : []),
    ]);
    for (const ref of new Set(refs))
      tracer.emit<UseFinding>({
        kind: 'table-use',
        ...tracer.siteOf(call),
        ref,
        access,
        certainty: 'inferred',
        isOptional: true,
      });
  },
};

function isOfHelper({ package: name }: ExternalValue): boolean {
  return !READ_ELSEWHERE.test(name);
}

/** The class whose method this is, where a helper's class is among its bases. */
function inheritingModels(evaluator: Evaluator, { heir }: ExternalValue): Ref[] {
  return heir && externalBases(evaluator, heir).some(isOfHelper) ? classesOf(heir).map(classId) : [];
}

/** A model, a table, a repository of TypeORM or a delegate of Prisma. */
function modelsIn(value: Value | undefined): Ref[] {
  const ofLibrary = ({ module, path, name, typeArgs }: ExternalValue): Ref[] => {
    if (/prisma/i.test(module + path)) return name ? [prismaRef(name)] : [];
    return path.endsWith('Repository<>') ? classesOf(typeArgs?.[0]).map(classId) : [];
  };
  return [
    ...(is(value, 'class') ? [classId(value)] : []),
    ...drizzleRefs(value),
    ...externalsOf(value).flatMap(ofLibrary),
  ];
}

/** By its constructor, its type arguments or the members of our subclass. */
function modelsGivenTo(evaluator: Evaluator, callee: ExternalValue): Ref[] {
  const owner = callee.parent;
  if (!owner || !GIVES_ACCESS.test(owner.path)) return [];
  return [
    ...stepsOf(owner).flatMap(({ call, typeArgs }) => [
      ...classesOf(typeArgs?.[0]).map(classId),
      ...(call ? handedTo(call) : []),
    ]),
    ...classesOf(callee.heir).flatMap((it) => modelsDeclaredBy(evaluator, it)),
  ];
}

function handedTo(constructor: Call): Ref[] {
  const given = [...constructor.args, ...entriesOf(constructor.keywords).map(([, value]) => value)];
  const adapters = given.flatMap(externalsOf).flatMap(({ call }) => (call?.name?.endsWith('Adapter') ? call.args : []));
  return [...given, ...adapters].flatMap(modelsIn);
}

function modelsDeclaredBy(evaluator: Evaluator, helper: ClassValue): Ref[] {
  const declared = ['model', 'model_type'].flatMap((name) => modelsIn(classMember(evaluator, helper, name)));
  return [...declared, ...metaModelsOf(evaluator, helper).map(classId)];
}

/** Of several models, `create_user` means the one in its name. */
function namedIn(method: string, models: Ref[]): Ref[] {
  const named = models.filter((ref) => wordsOf(method).at(-1)?.replace(/s$/, '') === wordsOf(ref).at(-1));
  return named.length > 0 ? named : models;
}
