import { type ExternalValue, is, stepsOf, type Value } from '../api';
import { option } from '../shared/tables/reading/values';

/** A method that `$extends` added to a model or to the client, with that as its `this`. */
export function addedMethod(object: ExternalValue, name: string): Value | undefined {
  if (!object.path.includes('$extends()')) return undefined;
  const extensions = stepsOf(object).flatMap(({ call }) => (call?.name === '$extends' ? [call.at(0)] : []));
  const groups = extensions.flatMap((extension) => {
    const models = option(extension, 'model');
    return object.name === undefined
      ? [option(extension, 'client')]
      : [option(models, object.name), option(models, '$allModels')];
  });
  const method = groups.map((group) => option(group, name)).findLast((it) => is(it, 'function'));
  return method && { ...method, self: object };
}
