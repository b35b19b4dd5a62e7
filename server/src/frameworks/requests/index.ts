import type { Framework } from '../framework';
import { javascriptClients } from './javascript-clients';
import { pythonClients } from './python-clients';
import { typedClients } from './typed-clients';
import { requestWrappers } from './wrappers';

export const REQUEST_FRAMEWORKS: readonly Framework[] = [
  javascriptClients,
  typedClients,
  pythonClients,
  requestWrappers,
];
