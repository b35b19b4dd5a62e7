import type { NestModule } from '../../frameworks/nest/findings';
import { canInject, dependenciesOf } from '../../frameworks/nest/injection';
import { findingsOf } from '../../frameworks/shared/assembly-input';
import { labelOf } from '../../graph/questions/uses';
import { type FileKey, keyOf } from '../../model/ids';
import type { Change } from '../change';
import type { LostUse } from './lost-imports';

/** A class of NestJS that its module could give a dependency, and now cannot. The application then does not start. */
export function lostProviders(change: Change): LostUse[] {
  const { before, after, written } = change;
  if (!written.some((key) => after.findingsIn<NestModule>(key, 'nest-module').length > 0)) return [];
  const old = findingsOf<NestModule>(before.assemblyInput, 'nest-module');
  const modules = findingsOf<NestModule>(after.assemblyInput, 'nest-module');
  return modules.flatMap((module) => {
    const was = old.find(({ id }) => id === module.id);
    return [...module.controllers, ...module.providers].flatMap((id) => {
      const user = after.index.symbol(id);
      const tracer = user && !after.isTest(user) ? after.tracer(keyOf(user)) : undefined;
      if (!was || !user || !tracer) return [];
      const lost = dependenciesOf(tracer, id).filter(
        (it) => canInject(old, was, it) && !canInject(modules, module, it),
      );
      return lost.map(({ token, isRepository }) => {
        const subject = labelOf(after.graph, token);
        const needed = isRepository ? `the repository of ${subject}` : subject;
        return {
          subject,
          problem: `${labelOf(after.graph, module.id)} no longer has ${needed}, which one of its classes is injected with.`,
          remedy: 'Provide it there, or import a module that exports it.',
          at: user,
          doubt: doubtOfProviding(change),
        };
      });
    });
  });
}

/** What a dynamic module provides is not read, and any text that was added may be one. */
export function doubtOfProviding({ before, after, written, onlyRemoves }: Change): string | undefined {
  const hasShrunk = (key: FileKey): boolean => (after.read(key)?.length ?? 0) < (before.read(key)?.length ?? 0);
  return onlyRemoves && written.every(hasShrunk) ? undefined : 'a dynamic module may provide it';
}
