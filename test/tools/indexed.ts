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
