import type { Framework } from '../framework';
import { graphqlDocuments } from './documents';
import { javascriptResolvers } from './javascript';
import { pythonResolvers } from './python';

export const graphql: Framework[] = [javascriptResolvers, pythonResolvers, graphqlDocuments];
