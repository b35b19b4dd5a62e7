import type { Framework } from '../framework';
import { addFileScreen } from '../shared/routing/file-routes';

const PAGE = /^(|.*?\/)src\/routes\/(|.*\/)\+page(?:@[^/]*)?\.svelte$/;

export const sveltekit: Framework = {
  name: 'sveltekit',
  language: 'javascript',
  packages: ['@sveltejs/kit'],
  onFile: (tracer) => addFileScreen(tracer, 'sveltekit', '@sveltejs/kit', PAGE),
};
