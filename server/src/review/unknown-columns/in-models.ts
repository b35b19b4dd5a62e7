import { isMigration } from '../../frameworks/shared/tables/migrations/paths';
import { option, plainTextsIn } from '../../frameworks/shared/values';
import type { Evaluator } from '../../graph/evaluator/evaluator';
import { declaredMember, externalBases } from '../../graph/evaluator/classes';
import { type ClassValue, is, known } from '../../graph/evaluator/values';
import { symbolOf } from '../../graph/linker/declarations';
import type { Tracer } from '../../graph/linker/tracer';
import { type FileKey, locationOf } from '../../model/ids';
import type { Table } from '../../model/surface';
import { tableOfModel } from '../database';
import type { Inspector } from '../inspector';
import { lacksField, type UnknownColumn } from './lacks';

/** These give a model no fields, and few members. */
const PLAIN_BASE = /\b(Model|DeclarativeBase|declarative_base\(\)|SQLModel)(<>|\(\))?$/;
const OF_ANY_MODEL = /^(_|[A-Z]|(objects|query|metadata|registry|url|check|from_db|add_to_class|model_\w+)$)|_set$|__/;

/** What Python's code asks of a model's class: by its members, its constructor and the `Meta.fields` of its forms. */
export function onModels(state: Inspector, key: FileKey): UnknownColumn[] {
  const isConcerned = key.endsWith('.py') && !isMigration(key) && state.index.surface().nodes.table.length > 0;
  const tracer = isConcerned ? state.tracer(key) : undefined;
  if (!tracer) return [];
  return [...membersOfClasses(tracer), ...keywordsOfConstructors(tracer), ...listedFields(tracer)].flatMap(
    ({ model, name, line }) => {
      const table = OF_ANY_MODEL.test(name) ? undefined : tableOf(state, tracer.evaluator, model);
      return table && lacksField(state, table, name) ? [{ table, name, at: locationOf(key, line) }] : [];
    },
  );
}

interface Asked {
  model: ClassValue;
  name: string;
  line: number;
}

/** Undefined where a library's base may add to the model. */
function tableOf(state: Inspector, evaluator: Evaluator, model: ClassValue): Table | undefined {
  const table = tableOfModel(state, symbolOf(model));
  const isPlain = table && externalBases(evaluator, model).every(({ path }) => PLAIN_BASE.test(path));
  return isPlain && model.facts.decorators.length === 0 ? table : undefined;
}

/** `Hive.name`, and `cls.name` in a class method. */
function membersOfClasses({ file, evaluator }: Tracer): Asked[] {
  const { reads = [], references } = file.code;
  return [...reads, ...references, ...file.callees()].flatMap(({ value, scope, line }) => {
    if (typeof value !== 'object' || value?.kind !== 'member') return [];
    const model = known(evaluator.evaluate(value.object, evaluator.moduleFrame(file).frameOf(scope)));
    const isInvented =
      is(model, 'class') && !declaredMember(evaluator, model, value.name) && model.added?.get(value.name) === undefined;
    return isInvented ? [{ model, name: value.name, line }] : [];
  });
}

function keywordsOfConstructors({ file, evaluator }: Tracer): Asked[] {
  return file.code.calls.flatMap(({ keywords = [], line }, index) => {
    const model = keywords.length > 0 ? known(evaluator.callAt(evaluator.moduleFrame(file), index).callee) : null;
    if (!is(model, 'class') || declaredMember(evaluator, model, '__init__')) return [];
    return keywords.flatMap(([name]) => (typeof name === 'string' ? [{ model, name, line }] : []));
  });
}

/** A form or a serializer may also list its own members. */
function listedFields({ file, evaluator }: Tracer): Asked[] {
  return file.code.classes.flatMap((_, index) => {
    const holder = evaluator.classAt(evaluator.moduleFrame(file), index);
    const meta = evaluator.ownMember(holder, 'Meta');
    const model = option(evaluator, meta, 'model');
    const list = is(meta, 'class') && meta.file === file && meta.facts.members.find(({ name }) => name === 'fields');
    if (!list || !is(model, 'class')) return [];
    const names = plainTextsIn(option(evaluator, meta, 'fields'));
    return names
      .filter((name) => !declaredMember(evaluator, holder, name))
      .map((name) => ({ model, name, line: list.line }));
  });
}
