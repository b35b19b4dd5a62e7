import { type FileKey, locationOf } from '../../model/ids';
import type { ReviewFinding } from '../../model/review';
import { wholeWord } from '../../text/patterns';
import type { Rule } from '../change';
import type { Inspector } from '../inspector';

/** A way to keep a field from callers. */
interface Protection {
  /** The first group holds the names. */
  written: RegExp[];
  /** The fields for which its loss matters. */
  sensitive: RegExp;
  loss: string;
}

const PROTECTIONS: Protection[] = [
  {
    written: [
      /\bread_only_fields\s*=\s*[[(]([^\])]*)/g,
      /^\s*(\w+) = [\w.]*(?:(?:ReadOnly|Hidden|SerializerMethod|StringRelated)Field\(|\((?:[^()]|\([^()]*\))*\bread_only=True)/gm,
      /['"](\w+)['"]:\s*\{[^}]*['"]read_only['"]:\s*True/g,
    ],
    sensitive: /^(owner|user|author|created_by|organi[sz]ation|tenant|roles?|groups|is_(staff|superuser|admin))(_id)?$/,
    loss: 'is no longer read-only, so a caller may set it',
  },
  {
    written: [
      /\b(\w+):\s*\{[^{}]*\bselect:\s*false/g,
      /@(?:Exclude\(|(?:Column|Prop)\([^)]*\bselect:\s*false)[^)]*\)\s*(?:@\w+\([^)]*\)\s*)*(?:public |readonly )*(\w+)/g,
      /^\s*(\w+) = [\w.]+\((?:[^()]|\([^()]*\))*\b(?:write|load)_only=True/gm,
      /['"](\w+)['"]:\s*\{[^}]*['"]write_only['"]:\s*True/g,
    ],
    sensitive: /password|secret|token|hash|salt|api_?key|private_?key/i,
    loss: 'is no longer hidden, so replies may hold it',
  },
];

const COMPUTED_LIST = /\bread_only_fields\s*=\s*[[(]?[\w*]/;

/** A field that says who owns a row and becomes writable, or a secret that becomes readable. */
export const exposedFields: Rule = (change) => {
  const { before, after, written } = change;
  const sources = written.filter(
    (key) => after.index.file(key)?.role === 'source' && !change.gains(key, COMPUTED_LIST),
  );
  return sources.flatMap((key) =>
    PROTECTIONS.flatMap((protection) => {
      const [had, has] = [protectedIn(before, change.fileBefore(key), protection), protectedIn(after, key, protection)];
      const lost = [...new Set(had)].filter((name) => countOf(name, has) < countOf(name, had));
      return lost.flatMap((subject): ReviewFinding[] => {
        const [spelled, spells] = [
          before.linesMatching(change.fileBefore(key), wholeWord(subject)),
          after.linesMatching(key, wholeWord(subject)),
        ];
        // Where more lines are gone than its protection took, the field has gone with them.
        const isKept =
          spells.length > 0 &&
          spells.length >= spelled.length - 1 &&
          !change.gains(key, new RegExp(`(pop|omit|delete|exclude).*${subject}`));
        if (!isKept) return [];
        const message = `${subject} ${protection.loss}. Not certain: other code may see to that.`;
        const remedy = 'Restore it, or accept this under review: in ai-context.yaml.';
        return [
          {
            rule: 'lost-guard',
            severity: 'warning',
            subject,
            ...locationOf(key, spells[0]?.line ?? 1),
            message,
            remedy,
            affected: [],
          },
        ];
      });
    }),
  );
};

function protectedIn(state: Inspector, key: FileKey, { written, sensitive }: Protection): string[] {
  const text = state.read(key) ?? '';
  const lists = written.flatMap((pattern) => Array.from(text.matchAll(pattern), ([, names = '']) => names));
  return lists.flatMap((names) => names.match(/\w+/g) ?? []).filter((name) => sensitive.test(name));
}

function countOf(name: string, names: readonly string[]): number {
  return names.filter((it) => it === name).length;
}
