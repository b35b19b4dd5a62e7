import { basename } from 'node:path';
import { Engine } from '../../server/src/engine/engine';
import type { Files, Sandbox } from './sandbox';

/** An initialized project of these files. */
export async function indexed(box: Sandbox, files: Files, name?: string) {
  return initialized(box.project(files, name));
}

export async function initialized(root: string) {
  const engine = await Engine.open(root, { longLived: true });
  await engine.run('init', { instructions: false });
  return engine;
}

/** Python cannot be indented with the test that holds it. */
export const python = (text: string) => text.replaceAll(/^ {8}/gm, '');

export const manifest = (...dependencies: string[]) =>
  JSON.stringify({ name: 'shop', dependencies: Object.fromEntries(dependencies.map((name) => [name, '*'])) });

export async function routesOf(box: Sandbox, files: Files) {
  const { items } = await (await indexed(box, files)).run('routes', {});
  return items.map(({ method, pattern }) => `${method} ${pattern}`).sort();
}

/** Each entry as `name → handler [guards]`, in order. */
export async function entriesOf(box: Sandbox, files: Files, options = {}) {
  const { items } = await (await indexed(box, files)).run('entries', options);
  const line = ({ name, handler, guards, certainty }) => {
    const parts = [name, handler && `→ ${handler.split('#')[1]}`, guards.length > 0 && `[${guards.join(', ')}]`];
    return [...parts, certainty === 'inferred' && '(inferred)'].filter(Boolean).join(' ');
  };
  return items.map(line).sort();
}

/** Each entry as `name [guards] writes tables ← the files of its callers`, in order. */
export async function flowsOf(box: Sandbox, files: Files, options = {}) {
  const engine = await indexed(box, files);
  const listed = (label, names) =>
    names.length > 0 ? `${label}${[...new Set(names)].map(String).sort().join(', ')}` : '';
  const lines = [];
  for (const { id: target, name, guards } of (await engine.run('entries', options)).items) {
    const chains = (await engine.run('trace', { target })).items;
    const written = chains.filter(({ access }) => access === 'write').map(({ steps }) => steps.at(-1).name);
    const callers = (await engine.run('callers', { target })).items.map(({ path }) => basename(path));
    const parts = [
      name,
      guards.length > 0 && `[${guards.join(', ')}]`,
      listed('writes ', written),
      listed('← ', callers),
    ];
    lines.push(parts.filter(Boolean).join(' '));
  }
  return lines.sort();
}
