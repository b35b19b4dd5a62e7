import type { Framework } from '../framework';
import { addFileScreen } from '../shared/routing/file-routes';

const PAGE = /^(|.*?\/)(?:app\/|src\/)?pages\/(.*?)(?:(?<=\/)index)?\.vue$/;

export const nuxt: Framework = {
  name: 'nuxt',
  language: 'javascript',
  packages: ['nuxt'],
  onFile: (tracer) => addFileScreen(tracer, 'nuxt', 'nuxt', PAGE),
};
