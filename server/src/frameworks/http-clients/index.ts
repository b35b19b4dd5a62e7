import type { Framework } from '../framework';
import { javascriptClients } from './javascript';
import { pythonClients } from './python';
import { requestWrappers } from './wrappers';

export const httpClients: Framework[] = [javascriptClients, pythonClients, requestWrappers];
