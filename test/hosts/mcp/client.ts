import assert from 'node:assert/strict';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { builtCli } from '../built';

const open: Client[] = [];

/** The official client, on a server process of its own. */
export async function connect({ root, env }, args = [builtCli, 'serve'], command = process.execPath) {
  const transport = new StdioClientTransport({ command, args, cwd: root, env });
  const client = new Client({ name: 'test-agent', version: '1.0.0' });
  open.push(client);
  await client.connect(transport);
  const called = new Set<string>();
  const textOf = async (name, input, failing) => {
    called.add(name);
    const { content, isError = false } = await client.callTool({ name, arguments: input });
    const [{ text }] = content as { text: string }[] as [{ text: string }];
    assert.equal(isError, failing, text);
    return text;
  };
  return {
    client,
    called,
    pid: transport.pid!,
    call: (name, input = {}) => textOf(name, input, false),
    refusal: (name, input = {}) => textOf(name, input, true),
  };
}

export async function closeClients() {
  await Promise.all(open.splice(0).map((client) => client.close()));
}
