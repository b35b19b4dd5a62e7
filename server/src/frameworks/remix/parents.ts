import type { Guard } from '../../model/surface';
import { type CodeFile, codeFileAt, type Tracer } from '../api';
import { guardsAmong } from '../shared/guards/layers';

const EXTENSIONS = ['tsx', 'ts', 'jsx', 'js'];

/** A route module's `middleware` runs before its own loader and action, and before those of its children. */
export function guardsOfModule(tracer: Tracer, file: CodeFile): Guard[] {
  const { evaluator } = tracer;
  return guardsAmong(tracer, evaluator.ownMember({ kind: 'module', file }, 'middleware'));
}

/** Among flat routes, `account.orders` is a child of `account`. `folder` ends with `/`. */
export function flatParentsOf(tracer: Tracer, folder: string, place: string): CodeFile[] {
  const segments = place.replace(/\/.*/, '').split('.');
  const parents = segments.slice(1).map((_, at) => segments.slice(0, at + 1).join('.'));
  const paths = parents.flatMap((name) => EXTENSIONS.flatMap((it) => [`${name}.${it}`, `${name}/route.${it}`]));
  return paths.flatMap((path) => codeFileAt(tracer.evaluator, tracer.file.repo, folder + path) ?? []);
}

/** `app/root.tsx` is the parent of every route, although no configuration names it. */
export function rootAbove({ evaluator }: Tracer, { repo, path }: CodeFile): CodeFile[] {
  const app = /^(.*\/)?app\//.exec(path)?.[0];
  return app === undefined ? [] : ['tsx', 'jsx'].flatMap((it) => codeFileAt(evaluator, repo, `${app}root.${it}`) ?? []);
}
