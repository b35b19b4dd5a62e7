import { InvalidArgumentError } from 'commander';
import type { HostCommand } from '../cli/host-command';
import { openEngine } from '../cli/operation-command';
import { printJson } from '../cli/terminal';
import { serveDashboard } from './server';

function parsePort(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65_535)
    throw new InvalidArgumentError('Give a number from 0 to 65535.');
  return Number(text);
}

export const dashboard: HostCommand = (command) => {
  command
    .description('Serve the dashboard, and print its address.')
    .option('--port <n>', 'The port; 0 takes any free one.', parsePort, 3456)
    .option('--host <address>', 'The address to listen on. Any but loopback needs --allow-origin.', '127.0.0.1')
    .option('--allow-origin <origin...>', 'Origins under which the page may be opened, besides loopback.')
    .addHelpText('after', '\nExample:\n  ai-context dashboard')
    .action(async ({ port, host, allowOrigin = [] }: { port: number; host: string; allowOrigin?: string[] }) => {
      const engine = await openEngine(command, { longLived: true });
      await engine.state();
      const { url } = await serveDashboard(engine, { port, host, origins: allowOrigin });
      if (command.optsWithGlobals().json) printJson({ url });
      else process.stdout.write(`${url}\n`);
      process.stderr.write('The dashboard runs until you press Ctrl+C.\n');
    });
};
