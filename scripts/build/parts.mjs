import { basename } from 'node:path';

// How esbuild links two chunks.
const CHUNK_IMPORT = /import\s*(?:\{([\w$,\s]*)\}\s*from\s*)?("\.\/chunk-\w+\.js");/g;
const EXPORTS = /export\s*\{([\w$,\s]*)\};\s*$/;

/** `a, b as c` as the fields of an object, or of a pattern that takes one apart. */
function fieldsOf(list, asField) {
  const items = list.split(',').map((item) => item.trim().split(/\s+as\s+/));
  return items.map(([name, alias]) => (alias ? asField(name, alias) : name)).join(',');
}

/**
 * A bundler keeps a CommonJS module in a function, which V8 leaves alone until it is called; the declarations of an
 * ES module all go to the top of the file. Imports become plain variables, since getters would slow every call.
 */
function asCommonJs(chunk) {
  const imported = (list) => fieldsOf(list, (name, alias) => `${name}:${alias}`);
  const exported = (list) => fieldsOf(list, (name, alias) => `${alias}:${name}`);
  const linked = chunk.replace(CHUNK_IMPORT, (_, list, path) =>
    list ? `var{${imported(list)}}=require(${path});` : `require(${path});`,
  );
  return linked.replace(EXPORTS, (_, list) => `module.exports={${exported(list)}};`);
}

/** Each chunk goes to the first part whose modules import it, and to the last part if none does. */
function assignChunks(outputs, parts) {
  const fileOfChunk = new Map();
  function assign(path, file) {
    if (fileOfChunk.has(basename(path))) return;
    fileOfChunk.set(basename(path), file);
    for (const { path: imported, kind, external } of outputs[path].imports)
      if (kind === 'import-statement' && !external) assign(imported, file);
  }
  for (const { file, modules } of parts) {
    for (const module of modules) {
      const path = Object.keys(outputs).find((it) => outputs[it].entryPoint === module);
      if (!path) throw new Error(`${file} lists ${module}, which nothing loads with import()`);
      assign(path, file);
    }
  }
  for (const path of Object.keys(outputs)) assign(path, parts.at(-1).file);
  return fileOfChunk;
}

/**
 * Packs the chunks that esbuild's `splitting` made into a few files, of which a run reads only those that it needs.
 * The first part starts the program. Returns the options that bundle each file.
 */
export function packParts({ outputFiles, metafile }, parts) {
  const fileOfChunk = assignChunks(metafile.outputs, parts);
  const codeOfChunk = new Map(outputFiles.map(({ path, text }) => [basename(path), asCommonJs(text)]));
  const [start] = fileOfChunk.keys();

  return parts.map(({ file }) => {
    const own = [...fileOfChunk.keys()].filter((chunk) => fileOfChunk.get(chunk) === file);
    const loaders = own.map((chunk) => `"${chunk}": () => require("./${chunk}")`);
    const isLast = file === parts.at(-1).file;
    // Servers are in the last part, and must not meet the files of a later version while they run.
    const readAtOnce = isLast ? parts.slice(0, -1).map((part) => part.file) : own.filter((chunk) => chunk === start);
    const contents = `module.exports = {${loaders.join(',')}};${readAtOnce.map((it) => `require("./${it}");`).join('')}`;
    const chunks = {
      name: 'chunks',
      setup(hooks) {
        hooks.onResolve({ filter: /^\.\// }, ({ path }) =>
          codeOfChunk.has(basename(path)) ? { path: basename(path), namespace: 'chunk' } : { path, external: true },
        );
        hooks.onLoad({ filter: /^/, namespace: 'chunk' }, ({ path: chunk }) => ({
          contents: own.includes(chunk)
            ? codeOfChunk.get(chunk)
            : `module.exports = require("./${fileOfChunk.get(chunk)}")["${chunk}"]();`,
        }));
      },
    };
    return { file, stdin: { contents }, plugins: [chunks] };
  });
}
