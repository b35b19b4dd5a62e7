import type { Framework } from '../framework';
import { schemaBuilders } from './builders';
import { graphqlDocuments } from './documents';
import { javascriptResolvers } from './javascript';
import { pythonResolvers } from './python';

export const graphql: Framework[] = [javascriptResolvers, schemaBuilders, pythonResolvers, graphqlDocuments];
