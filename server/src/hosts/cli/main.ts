async function main(args: string[]): Promise<void> {
  const [command, client = '-', ...flags] = args;
  const isPlainHook = command === 'hook' && !client.startsWith('-') && flags.every((flag) => flag === '--plugin');
  if (isPlainHook) {
    const { runHook } = await import('../hook/run');
    await runHook(client, { plugin: flags.length > 0 }, async () => (await import('./commands')).loadResponder());
  } else process.exitCode = await (await import('./commands')).runCommand(args);
}

void main(process.argv.slice(2));
