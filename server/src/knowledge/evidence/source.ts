import { type LocatedSyntax, locateLines } from '../../languages/located-syntax';
import { parserFor } from '../../languages/parsers';
import type { IndexedFile } from '../../model/graph';
import { readProjectFile } from '../../project/read-file';
import { decodeText } from '../../text/decode';
import type { Checkout } from '../checkout';

interface Source {
  text: string;
  syntax?: LocatedSyntax;
}

const MAX_REMEMBERED = 50;
const sourcesByCheckout = new WeakMap<Checkout, Map<string, Source>>();

function sourceOf(checkout: Checkout, { key, repo, path }: IndexedFile): Source {
  const sources = sourcesByCheckout.get(checkout) ?? new Map<string, Source>();
  sourcesByCheckout.set(checkout, sources);
  const past = checkout.index.contents.get(key);
  const source = sources.get(key) ?? {
    text: (past ? decodeText(past) : readProjectFile(checkout.project, repo, path)) ?? '',
  };
  if (sources.size >= MAX_REMEMBERED) sources.clear();
  sources.set(key, source);
  return source;
}

export function textOf(checkout: Checkout, file: IndexedFile): string {
  return sourceOf(checkout, file).text;
}

/** Loads the file's parser. */
export async function syntaxOf(checkout: Checkout, file: IndexedFile): Promise<LocatedSyntax> {
  const source = sourceOf(checkout, file);
  return (source.syntax ??=
    (await parserFor(file.language))?.locate(file.path, source.text) ?? locateLines(source.text, file.path));
}
