import { isUndoing } from '../../frameworks/shared/tables/migrations/paths';
import { placeOnly, splitFileKey } from '../../model/ids';
import type { ReviewFinding } from '../../model/review';
import type { Rule } from '../change';

const switching = (verb: string): RegExp =>
  new RegExp(
    String.raw`\balter\s+table\s+(?:if\s+exists\s+|only\s+)*(?:"?\w+"?\.)?"?(\w+)"?\s+${verb}\s+row\s+level\s+security`,
    'i',
  );
const [DISABLES, ENABLES] = [switching('disable'), switching('enable')];

/** Where clients query the database themselves, as with Supabase, its policies are the only guard of a table. */
export const lostRowSecurity: Rule = (change) =>
  change.written
    .filter((key) => /\.sql$/i.test(key) && !isUndoing(splitFileKey(key).path) && change.gains(key, DISABLES))
    .flatMap((key) => {
      const enabled = change.after.linesMatching(key, ENABLES).map(({ text }) => ENABLES.exec(text)?.[1]);
      return change.after.linesMatching(key, DISABLES).flatMap((at): ReviewFinding[] => {
        const subject = DISABLES.exec(at.text)?.[1] ?? '';
        if (enabled.includes(subject)) return [];
        const message = `Row-level security is turned off for ${subject}, so its policies no longer hold.`;
        const remedy = 'Turn it on again, unless no client reaches the database itself.';
        return [
          {
            rule: 'lost-guard',
            subject,
            ...placeOnly(at),
            severity: 'warning',
            message,
            remedy,
            affected: [placeOnly(at)],
          },
        ];
      });
    });
