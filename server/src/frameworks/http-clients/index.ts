import type { Framework } from '../framework';
import { javascriptClients } from './javascript';
import { pythonClients, urllib } from './python';
import { requestWrappers } from './wrappers';

export const httpClients: Framework[] = [javascriptClients, pythonClients, urllib, requestWrappers];
