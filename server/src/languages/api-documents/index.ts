import type { Language } from '../language';
import { javascript } from '../typescript';

const { semantics } = javascript;

/** Files of GraphQL operations. */
export const graphql: Language = {
  name: 'graphql',
  title: 'GraphQL',
  extensions: ['graphql', 'gql'],
  loadParser: async () => (await import('./parsers')).graphqlParser,
  semantics,
};

export const openapi: Language = {
  name: 'openapi',
  title: 'OpenAPI',
  extensions: [],
  fileName: /(?:^|[/._-])(?:openapi|swagger)(?:[._-][^/]*)?\.(?:ya?ml|json)$/i,
  loadParser: async () => (await import('./parsers')).openApiParser,
  semantics,
};
