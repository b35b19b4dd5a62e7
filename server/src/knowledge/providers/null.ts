import type { AnalysisProvider, ReflectionProvider } from '../../model/providers';

export const nullProvider: AnalysisProvider = { name: 'null', analyze: () => Promise.resolve([]) };

export const nullReflectionProvider: ReflectionProvider = {
  name: 'null',
  reflect: ({ questions }) =>
    Promise.resolve(questions.map(({ id }) => ({ id, answer: null, reason: 'No model was asked.' }))),
};
