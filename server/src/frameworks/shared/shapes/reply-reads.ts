import {
  type CodeFile,
  isProbe,
  type LibraryKnowledge,
  objectOf,
  type ObjectValue,
  optionsOf,
  stepsOf,
  type Value,
} from '../../api';
import { camelCase } from '../tables/naming';
import { KEEPS_ITEMS, PICKS_ITEM } from './probing/lists';
import { ITEM } from './shape';

const DECLARES_PROPS = /^(defineProps|withDefaults|\$props)$/;
const KEEPS_VALUE = /^(unwrap|mutateAsync|value|where|orderBy|limit|offset|skip|all|lean|exec|populate)$/;

/** Tells a component of Vue, Svelte or Astro what it is given. */
export function givenProps(component: CodeFile, props: ObjectValue): LibraryKnowledge {
  const named = (name: string): Value | undefined => {
    const key = props.keys().find((it) => camelCase(it.replaceAll('-', '_')) === name);
    return key === undefined ? undefined : props.get(key);
  };
  const all: Value = { kind: 'object', get: named, keys: () => props.keys() };
  return {
    resultOf: ({ file, name = '' }) => (file === component && DECLARES_PROPS.test(name) ? all : undefined),
    globalValue({ file }, name) {
      if (file !== component) return undefined;
      // Vue's templates name a prop as it is.
      return name === 'Astro' ? objectOf([['props', all]]) : named(name);
    },
  };
}

/** The fields that lead from a request's result to a value, envelopes included. Undefined if it comes from elsewhere. */
export function fieldsLeadingTo(value: Value): string[] | undefined {
  const probe = optionsOf(value).find(isProbe);
  if (!probe) return undefined;
  const fields: string[] = [];
  for (const { name, path } of stepsOf(probe).slice(1)) {
    if (name !== undefined) fields.push(/^\d+$/.test(name) ? ITEM : name);
    else if (path.endsWith(ITEM)) fields.push(ITEM);
    else {
      const method = fields.pop() ?? '';
      // What follows `json()`, or a `text()` that is parsed, is the reply's, whatever it is called.
      if (method === 'json' || method === 'text') fields.push('body');
      else if (PICKS_ITEM.test(method)) fields.push(ITEM);
      else if (!KEEPS_VALUE.test(method) && !KEEPS_ITEMS.test(method)) return undefined;
    }
  }
  // A project's own hook around an infinite query holds one reply for each page.
  const isPaged = fields[0] === 'data' && fields[1] === 'pages' && fields[2] === ITEM;
  return isPaged ? fields.toSpliced(1, 2) : fields;
}
