import { words } from '../shared/tables/naming';

const UNCHANGED = words(`advice cooperation deer digestion energy equipment excretion expertise fish health information
  justice labour machinery media money moose news paper pollution rain rice series sewage sheep species status`);

/** Endings and what Mongoose makes of them; the first that fits counts. They are its own, and not those of English. */
const ENDINGS: [RegExp, string][] = [
  [/(?<!hu)man$/, 'men'],
  [/person$/, 'people'],
  [/child$/, 'children'],
  [/^ox$/, 'oxen'],
  [/^goose$/, 'geese'],
  [/(?<=ax|test|s)is$/, 'es'],
  [/(?<=octop|cact|foc|fung|nucle)us$/, 'i'],
  [/(?<=[ti])um$/, 'a'],
  [/(?<=[^f])fe$|(?<=[lr])f$/, 'ves'],
  [/(?<=[^aeiouy]|qu)y$/, 'ies'],
  [/(?<=alias|status|virus|bus|buffalo|tomato|potato|x|ch|ss|sh)$/, 'es'],
  [/(?<=[ml])ouse$/, 'ice'],
  [/quiz$/, 'quizzes'],
  [/(?<=[a-rt-z])$/, 's'],
];

export function collectionName(model: string): string {
  const name = model.toLowerCase();
  const ending = UNCHANGED.has(name) ? undefined : ENDINGS.find(([pattern]) => pattern.test(name));
  return ending ? name.replace(...ending) : name;
}
