import { type Call, itemsOf, plainText, stepsOf, type Tracer, type Value } from '../api';
import { type ModelColumn, type Ref, type RelationFinding, tableRef, type Use } from '../shared/tables/findings';
import { addHook } from '../shared/tables/hooks';
import { externalsOf, option, textOption } from '../shared/tables/reading/values';
import { plainTextsIn } from '../shared/values';
import { callsOn } from './schemas';

/** The methods that run another's middleware. */
const ALSO_RUN_BY: Record<string, string[]> = {
  save: ['create', 'insertOne', 'bulkSave'],
  validate: ['save', 'create'],
  findOneAndUpdate: ['findByIdAndUpdate'],
  findOneAndDelete: ['findByIdAndDelete'],
};

/** A schema's `pre` and `post` middleware, and the fields that lead to other models. */
export function readHooksAndReferences(
  tracer: Tracer,
  model: Ref,
  schema: Value | undefined,
  columns: ModelColumn[],
): void {
  const made = externalsOf(schema)[0]?.call;
  for (const call of made ? [...callsOn(made, 'pre'), ...callsOn(made, 'post')] : []) {
    const methods = plainTextsIn(call.at(0)).flatMap((it) => [it, ...(ALSO_RUN_BY[it] ?? [])]);
    addHook(tracer, model, methods, call.args.at(-1));
  }
  for (const { name, target } of columns)
    if (target)
      tracer.emit<RelationFinding>({
        kind: 'model-relation',
        repo: tracer.file.repo,
        from: model,
        name,
        to: target.ref,
      });
}

/** What `populate` and an aggregation's stages use besides the model. */
export function joinedBy(call: Call, model: Ref): Use[] {
  const given = [call.at(0), ...itemsOf(call.at(0))];
  if (call.name === 'populate') {
    const paths = given.flatMap((it) => (plainText(it) ?? textOption(it, 'path'))?.split(' ') ?? []);
    return paths.map((path) => ({ ref: model, access: 'reads', via: [path], fields: [] }));
  }
  const collections = given.flatMap((stage) => textOption(option(stage, '$lookup'), 'from') ?? []);
  const outputs = given.flatMap((stage) =>
    ['$out', '$merge'].flatMap((key) => plainText(option(stage, key)) ?? textOption(option(stage, key), 'into') ?? []),
  );
  return [
    ...collections.map((name): Use => ({ ref: tableRef(name), access: 'reads', fields: [] })),
    ...outputs.map((name): Use => ({ ref: tableRef(name), access: 'writes', fields: [] })),
  ];
}

/** `post.author.save()` saves the author, where the query has populated that field. */
export function populatedPathOf({ receiver }: Call): string[] | undefined {
  const [document] = externalsOf(receiver);
  const calls = document ? stepsOf(document).flatMap(({ call }) => (call?.name === 'populate' ? [call] : [])) : [];
  return calls.flatMap((call) => joinedBy(call, '')).find(({ via }) => via?.[0] === document?.name)?.via;
}
