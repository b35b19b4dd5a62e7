import type { Access } from '../../model/schema-facts';
import type { Site, Tracer, Value } from '../api';
import { drizzleRefs } from '../drizzle/tables';
import { prismaRef } from '../prisma/models';
import { type Ref, tableRef, type UseFinding } from '../shared/tables/findings';
import { snakeCase } from '../shared/tables/naming';

/** The table that an adapter was handed for a model, or else those that are named for it, in the singular or the plural. */
export function refsOfModel(name: string, given?: Value): Ref[] {
  const handed = drizzleRefs(given);
  const spellings = [name, snakeCase(name)].flatMap((it) => [it, `${it}s`]);
  return handed.length > 0 ? handed : [prismaRef(name), ...spellings.map(tableRef)];
}

export function addUses(tracer: Tracer, site: Site, access: Access, refs: Ref[]): void {
  for (const ref of new Set(refs))
    tracer.emit<UseFinding>({ kind: 'table-use', ...site, ref, access, certainty: 'inferred', isOptional: true });
}
