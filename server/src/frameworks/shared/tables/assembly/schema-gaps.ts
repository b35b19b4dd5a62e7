import { lineKeyOf } from '../../../../model/ids';
import type { Gap } from '../../../../model/surface';
import { type AssemblyInput, findingsOf } from '../../assembly-input';
import { type StepsFinding, tableRef, type UseFinding } from '../findings';
import type { Catalog } from './catalog';
import type { Routines } from './routines';

/** A name that the database has. Another kind of ref may stand for a library's model, or for no model at all. */
const DATABASE_NAME = /^(table|routine):[\w-]+$/;
/** The databases' own, those of migration tools, and a name that is only partly known. */
const NOT_THE_PROJECTS = /:(pg_|sqlite_|dual$|_|.*_unknown_|.*migrations?(_|$)|alembic_version$|sequelizemeta$)/;

/** Sure queries of what no model or migration describes: that part of the schema lies elsewhere. */
export function schemaGaps(input: AssemblyInput, catalog: Catalog, routines: Routines): Gap[] {
  const uses = findingsOf<UseFinding>(input, 'table-use');
  // Code that rebuilds a table fills a copy under a passing name.
  const steps = findingsOf<StepsFinding>(input, 'migration-steps').flatMap((it) => it.steps);
  const made = new Set(steps.flatMap(({ op, table }) => (op === 'create' ? tableRef(table) : [])));
  const hasTables = catalog.tables.length > 0;
  const isDescribed = ({ ref, repo, path }: UseFinding): boolean =>
    catalog.find(ref, repo, path).length > 0 || routines.named(ref) !== undefined || made.has(ref);
  const sure = uses.filter(({ certainty, via, isOptional }) => certainty !== 'inferred' && !isOptional && !via?.length);
  // A query builder's name is tried in two spellings.
  const spelling = (use: UseFinding): string => `${lineKeyOf(use)} ${use.ref.replaceAll('_', '')}`;
  const described = new Set(sure.filter(isDescribed).map(spelling));
  const missing = sure
    .filter((use) => !described.has(spelling(use)) && !NOT_THE_PROJECTS.test(use.ref))
    .filter(({ ref }) => DATABASE_NAME.test(ref) || (!hasTables && /[:#]/.test(ref)));
  return [...new Map(missing.map((use) => [spelling(use), use])).values()].map(({ ref, from, repo, path, line }) => ({
    kind: 'schema',
    name: ref.replace(/.*[:#]/, ''),
    from,
    repo,
    path,
    line,
  }));
}
