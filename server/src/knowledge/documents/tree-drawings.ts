import { posix } from 'node:path';
import type { Reference } from './references';

const BRANCH = /^([\s│|]*)(?:[├└]─+|[|`+\\]--+)\s*([\w@.$()[\]+-][\w@.$()[\]/+-]*)(?=\s|$)/;
const ROOT = /^\s*([\w@.-][\w@./-]*)\s*(?:#.*)?$/;

/** Reads a drawing of folders line by line, and gives each line's whole path. */
export class TreeDrawing {
  private root = '';
  private above: { indent: number; name: string }[] = [];

  /** Undefined for a line that is no branch of a drawing. */
  read(content: string, line: number): Reference | undefined {
    const [whole, lead, name] = BRANCH.exec(content) ?? [];
    if (whole === undefined || lead === undefined || name === undefined) {
      if (!/^[\s│|]*(?:#.*|[├└]─+\s*(?:\.\.\.|…).*)?$/.test(content))
        [this.root, this.above] = [ROOT.exec(content)?.[1] ?? '', []];
      return undefined;
    }
    this.above = [...this.above.filter(({ indent }) => indent < lead.length), { indent: lead.length, name }];
    const below = posix.join(...this.above.map((it) => it.name));
    const parents = this.above.slice(0, -1).map((it) => it.name);
    return {
      kind: 'drawn',
      text: name,
      line,
      column: whole.length - name.length + 1,
      drawn: { root: this.root, below, parents },
    };
  }
}
