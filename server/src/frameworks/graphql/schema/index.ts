import type { Tracer } from '../../api';
import { typesOfCall } from './built';
import { typesOfDecoratedClass } from './decorated';
import { typesOfPythonClass } from './python';
import type { TypePart } from './types';

/** A file that declares types in code spells one of these. */
export const SCHEMA_WORDS = ['graphql', 'builder', 'implement', 'strawberry', 'graphene'];

/** The types that a file's code declares. */
export function typesInCode({ evaluator, file }: Tracer): TypePart[] {
  const frame = evaluator.moduleFrame(file);
  const classes = file.code.classes.map((_, index) => evaluator.classAt(frame, index));
  return [
    ...classes.flatMap((it) => [...typesOfDecoratedClass(evaluator, it), ...typesOfPythonClass(evaluator, it)]),
    ...file.code.calls.flatMap((_, index) => typesOfCall(evaluator.callAt(frame, index))),
  ];
}
