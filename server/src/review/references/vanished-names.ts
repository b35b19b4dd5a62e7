import type { CodeFile } from '../../graph/code-file';
import type { Expr } from '../../model/code-facts';
import { type FileKey, keyOf } from '../../model/ids';
import { searchNameOf } from '../../text/search-fields';
import type { Change } from '../change';
import type { Inspector } from '../inspector';

/** The names that some changed file declared, and no longer does. */
export function vanishedNames(change: Change): Set<string> {
  const { before, after, comparison } = change;
  const declared = (state: Inspector, key: FileKey): string[] => {
    const file = state.codebase.file(key);
    const code = file?.code;
    const keysOf = (holder: string, value: Expr | undefined): string[] => {
      if (typeof value !== 'object' || value === null) return [];
      if (value.kind === 'call') {
        const { callee, args = [] } = code?.calls[value.index] ?? {};
        return typeof callee === 'object' && callee?.kind === 'member' && callee.name === 'freeze'
          ? keysOf(holder, args[0])
          : [];
      }
      return (value.kind === 'object' ? value.properties : []).flatMap(([name, inner]) =>
        typeof name === 'string' ? [`${holder}.${name}`, ...keysOf(`${holder}.${name}`, inner)] : [],
      );
    };
    // What a top-level callback returns is often a store's state.
    const functions = code?.scopes.filter(({ named, parent, callback }) => named || (parent === 0 && callback)) ?? [];
    return [
      ...(code?.exports ?? []).flatMap(([name, value]) => [`=.${name}`, ...keysOf(name, value)]),
      ...(code?.bindings ?? []).flatMap(({ scope, name, value }) =>
        scope === 0 ? [name, ...keysOf(name, value)] : [],
      ),
      ...(code?.bindings ?? []).flatMap(({ scope, name, members = [] }) =>
        scope === 0 ? members.map(([member]) => `${name}.${member}`) : [],
      ),
      ...functions.flatMap(({ owner, returns }) => returns.flatMap(({ value }) => keysOf(owner, value))),
      // What middleware adds to a context: `next({ ctx: { orders } })`.
      ...(code?.calls ?? []).flatMap(({ callee, args }) =>
        file?.lastNameOf(callee) === 'next' ? keysOf('next', args[0]) : [],
      ),
      ...(file ? providedValues(file) : []).flatMap((value) => keysOf('provided', value)),
      ...(code?.classes ?? []).flatMap(({ symbol, members }) => members.map(({ name }) => `${symbol}.${name}`)),
    ];
  };
  const ofFiles = comparison.files.map(keyOf).flatMap((key) => {
    const kept = new Set(declared(after, change.fileNow(key)));
    return declared(before, key).filter((name) => !kept.has(name));
  });
  // A barrel or a base class that is dropped takes names along that no changed file declares.
  const unlinked = comparison.edges.removed.flatMap(({ from, to }) =>
    after.index.symbol(from) ? (before.index.symbol(to)?.name ?? []) : [],
  );
  const submodules = comparison.files.flatMap(({ change: what, path }) =>
    what === 'removed' ? searchNameOf(path) : [],
  );
  return new Set(
    [...ofFiles, ...unlinked, ...submodules]
      .map((name) => name.slice(name.lastIndexOf('.') + 1))
      .filter((name) => /^[\w$#]+$/.test(name)),
  );
}

/** What a file's providers hand down through a context of React's, also where `useMemo` makes it. */
function providedValues(file: CodeFile): (Expr | undefined)[] {
  const providers = file.code.calls.filter(
    ({ form, callee }) => form === 'jsx' && /(Provider|Context)$/.test(file.lastNameOf(callee) ?? ''),
  );
  return providers.flatMap(({ args: [props] }) => {
    const given = typeof props === 'object' && props?.kind === 'object' ? props.properties : [];
    const value = file.boundTo(given.find(([name]) => name === 'value')?.[1]);
    const [maker] =
      typeof value === 'object' && value?.kind === 'call' ? (file.code.calls[value.index]?.args ?? []) : [];
    const isMemoized = typeof maker === 'object' && maker?.kind === 'function';
    return isMemoized ? file.scope(maker.scope).returns.map((it) => it.value) : [value];
  });
}
