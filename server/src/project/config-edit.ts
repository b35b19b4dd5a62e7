/** The configuration's text with fields under `project:` set. Every byte outside that section stays. */
export async function withProjectFields(text: string, values: ReadonlyMap<string, unknown>): Promise<string> {
  const { isMap, isNode, isScalar, parseDocument } = await import('yaml');
  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  const { contents } = parseDocument(text);
  const pair = isMap(contents) ? contents.items.find(({ key }) => isScalar(key) && key.value === 'project') : undefined;
  // A file that is one `{ ... }` has no section to cut out.
  const isFlow = isMap(contents) && contents.flow;
  const start = isFlow ? 0 : (pair?.key.range[0] ?? text.length);
  const end =
    !isFlow && isNode(pair?.value) ? pair.value.range[1] : isFlow ? text.length : (pair?.key.range[2] ?? start);
  const section = parseDocument(text.slice(start, end));
  for (const [key, value] of values) {
    const path = ['project', ...key.split('.')];
    for (let depth = 1; depth < path.length; depth++) {
      if (section.hasIn(path.slice(0, depth)) && !isMap(section.getIn(path.slice(0, depth))))
        section.deleteIn(path.slice(0, depth));
    }
    section.setIn(path, section.createNode(value));
  }
  const head = text.slice(0, start);
  const written = section.toString({ lineWidth: 0 }).replace(/\r?\n/g, lineEnd);
  const rest = text.slice(end);
  const joined = rest === '' || text.slice(start, end).endsWith('\n') ? written : written.trimEnd();
  return head + (/^\uFEFF?$|\n$/.test(head) ? '' : lineEnd) + joined + rest;
}
