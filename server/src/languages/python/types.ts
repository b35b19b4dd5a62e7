import type { Expr } from '../../model/code-facts';
import { child, childrenIn, parts, type Syntax } from '../tree-sitter/syntax';
import { plainString } from './strings';
import { isString } from './syntax';
import type { Walk } from './walk';

const LISTS = /^(list|List|set|Set|frozenset|FrozenSet|Sequence|MutableSequence|Iterable|Collection|deque)$/;
/** These say how a value is held or delivered; a generator's user mostly receives what it yields. */
const TRANSPARENT =
  /^(Optional|Final|ClassVar|Required|NotRequired|ReadOnly|Awaitable|FromDishka|Inject|(Async)?(Generator|ContextManager))$/;
const NONE: Expr = { kind: 'constant', value: null };

function choice(options: Expr[]): Expr {
  const present = options.filter((option) => option !== NONE);
  return present.length === 1 ? (present[0] ?? null) : { kind: 'choice', options: present };
}

function applied(walk: Walk, node: Syntax, name: string, args: Expr[]): Expr {
  const [root = '', ...path] = name.split('.');
  const last = path.at(-1) ?? root;
  const [first = null] = args;
  if (name === 'None') return NONE;
  if (last === 'Any' || last === 'Callable') return null;
  if (last === 'Self') return selfType(walk);
  if (args.length > 0) {
    if (TRANSPARENT.test(last)) return first;
    if (last === 'Coroutine') return args.at(-1) ?? null;
    if (last === 'Union') return choice(args);
    if (LISTS.test(last)) return { kind: 'list', item: first };
    if (/^(Async)?Iterator$/.test(last)) return { kind: 'choice', options: [first, { kind: 'list', item: first }] };
    if (/^[Tt]ype$/.test(last)) return typeof first === 'object' && first?.kind === 'instance' ? first.of : null;
  }
  const head = walk.noteUse(typeName(walk, root), node);
  const held = typeof head === 'number' ? walk.bindingAt(head).value : undefined;
  // A type parameter or an alias already stands for a value of its type.
  if (path.length === 0 && typeof held === 'object' && /^(generic|instance|list)$/.test(held?.kind ?? '')) return head;
  const of = path.reduce<Expr>((object, member) => ({ kind: 'member', object, name: member }), head);
  if (path.length > 0) walk.addRead(of, node);
  return { kind: 'instance', of, args: args.length > 0 ? args : undefined };
}

/** In a class body, `date: date` means the type and not the field. */
function typeName(walk: Walk, name: string): Expr {
  const found = walk.read(name);
  const value = typeof found === 'number' ? walk.bindingAt(found).value : undefined;
  if (typeof value === 'object' && value?.kind === 'class') return found;
  return walk.at({ names: walk.place.names.enclosing }, () => walk.read(name));
}

function selfType(walk: Walk): Expr {
  const { classIndex } = walk.place;
  return classIndex === undefined ? null : { kind: 'instance', of: { kind: 'class', index: classIndex } };
}

/** An annotation in quotes: names, brackets and bars. */
function quotedType(walk: Walk, node: Syntax): Expr {
  const tokens = plainString(node, walk.source.text).match(/[\w.]+|[[\],|]/g) ?? [];
  let at = 0;
  const list = (separator: string, item: () => Expr): Expr[] => {
    const items = [item()];
    while (tokens[at] === separator && ++at) items.push(item());
    return items;
  };
  const single = (): Expr => {
    const name = /^\w/.test(tokens[at] ?? '') ? tokens[at++] : undefined;
    const opens = tokens[at] === '[' && ++at;
    const args = opens ? list(',', union) : [];
    if (opens) at++;
    return name === undefined ? null : applied(walk, node, name, args);
  };
  const union = (): Expr => choice(list('|', single));
  return union();
}

/** The expression for a value of the annotated type. */
export function typeExpr(walk: Walk, node: Syntax | undefined): Expr {
  if (!node) return null;
  if (isString(node)) return quotedType(walk, node);
  switch (node.type) {
    case 'none':
      return NONE;
    case 'identifier':
    case 'attribute':
    case 'member_type':
      return /^[\w.]+$/.test(walk.textOf(node)) ? applied(walk, node, walk.textOf(node), []) : null;
    case 'union_type':
    case 'binary_operator':
      return choice(parts(node).map((part) => typeExpr(walk, part)));
    case 'generic_type':
    case 'subscript': {
      const name = walk.textOf(child(node, 'value') ?? node.children[0]);
      const given = node.type === 'subscript' ? childrenIn(node, 'subscript') : parts(node.children[1]);
      if (/\bLiteral$/.test(name)) return choice(given.map((it) => walk.expression(it)));
      const isAnnotated = /\bAnnotated$/.test(name);
      return applied(
        walk,
        child(node, 'value') ?? node.children[0] ?? node,
        name,
        given.map((it, at) => (isAnnotated && at > 0 ? walk.expression(it) : typeExpr(walk, it))),
      );
    }
    default:
      walk.expression(node);
      return null;
  }
}

/** `Name = Annotated[...]` and the like give a type another name. */
export function isTypeAlias(walk: Walk, value: Syntax): boolean {
  if (value.type !== 'subscript') return false;
  return /^(typing\.)?(Annotated|Optional|Union|list|List|Mapped)$/.test(walk.textOf(child(value, 'value')));
}
