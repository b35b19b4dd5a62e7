import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { Engine } from '../../server/src/engine/engine';
import { dedented } from '../tools/questions';
import { git, type Sandbox } from '../tools/sandbox';

/** Text replaces a file, null deletes it, and pairs of old and new text edit it. */
export type Edits = Record<string, string | null | string[]>;

export function applyEdits(root: string, edits: Edits) {
  for (const [path, edit] of Object.entries(edits)) {
    const file = join(root, path);
    fs.mkdirSync(dirname(file), { recursive: true });
    if (edit === null) fs.rmSync(file, { recursive: true });
    else if (typeof edit === 'string') fs.writeFileSync(file, dedented(edit));
    else {
      let text = fs.readFileSync(file, 'utf8');
      for (let at = 0; at < edit.length; at += 2) {
        if (!text.includes(edit[at])) throw new Error(`${path} lacks "${edit[at]}"`);
        text = text.replaceAll(edit[at], edit[at + 1]);
      }
      fs.writeFileSync(file, text);
    }
  }
}

/** A committed project, on which each change is made afresh. */
export async function reviewable(box: Sandbox, files: Record<string, string>) {
  const root = box.gitProject(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, dedented(text)])));
  const engine = await Engine.open(root, { longLived: true });
  await engine.run('init', { instructions: false });
  const change = (edits: Edits) => {
    git(root, 'reset', '--quiet', '--hard');
    git(root, 'clean', '--quiet', '--force', '-d');
    applyEdits(root, edits);
  };
  return {
    root,
    engine,
    change,
    /** Each as `severity rule subject @ files`. */
    findings: async (edits: Edits) => {
      change(edits);
      const { items } = await engine.run('review', {});
      return items.map(({ severity, rule, subject, path, affected }) => {
        const paths = new Set(affected.length > 0 ? affected.map((it) => it.path) : [path]);
        return `${severity} ${rule} ${subject} @ ${[...paths].join(', ')}`;
      });
    },
  };
}

export type Reviewable = Awaited<ReturnType<typeof reviewable>>;
