import { is } from '../api';
import type { Framework } from '../framework';
import { addGapAt } from '../shared/gaps';
import { hiddenBy } from './packages';

/** A project may use a package that no manifest of its own declares. */
export const unreadImports: Framework = {
  name: 'unread imports',
  language: 'any',
  onFile(tracer) {
    const { code, semantics } = tracer.file;
    for (const { specifier, line } of code.imports) {
      // Of aiohttp, only the client is read.
      const isServer =
        specifier.startsWith('aiohttp') && (specifier.includes('.web') || tracer.file.exports.has('web'));
      const isListed = hiddenBy(specifier, semantics.ecosystem).length > 0;
      const name = isServer ? 'aiohttp.web' : isListed ? specifier : semantics.packageOf(specifier);
      if (hiddenBy(name, semantics.ecosystem).length > 0 && !is(tracer.importModule(tracer.file, specifier), 'module'))
        addGapAt(tracer, 'import', name, tracer.file, line);
    }
  },
};
