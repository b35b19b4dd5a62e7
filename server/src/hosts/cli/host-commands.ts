import type { HostCommand } from './host-command';

/** Commands that are hosts of their own rather than one operation. Each is loaded only when it is named. */
export const HOST_COMMANDS: Record<string, () => Promise<HostCommand>> = {
  dashboard: async () => (await import('../dashboard/command')).dashboard,
  wizard: async () => (await import('./wizard')).wizard,
  serve: async () => (await import('../mcp/command')).serveCommand,
  hook: async () => (await import('../hook/command')).hookCommand,
};
