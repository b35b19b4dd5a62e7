import type { Framework } from './framework';
import { REQUEST_FRAMEWORKS } from './requests';
import { ROUTE_FRAMEWORKS } from './routes';
import { TABLE_FRAMEWORKS } from './tables';

export const FRAMEWORKS: readonly Framework[] = [...ROUTE_FRAMEWORKS, ...TABLE_FRAMEWORKS, ...REQUEST_FRAMEWORKS];
