import type { OperationName } from '../../engine/operations';

/** All that the page may ask for. */
export const DASHBOARD_OPERATIONS = [
  'task.status',
  'task.update',
  'compress',
  'memory.search',
  'memory.steer',
  'memory.read',
  'memory.intents',
] as const satisfies OperationName[];

export type DashboardOperation = (typeof DASHBOARD_OPERATIONS)[number];

export interface PageRequest {
  id: number;
  name: DashboardOperation;
  input: object;
}

export interface PageReply {
  id: number;
  output?: object;
  error?: string;
}
