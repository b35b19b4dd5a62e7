import type { InputOf, OutputOf } from '../../../engine/operations';
import type { DashboardOperation, PageReply, PageRequest } from '../protocol';

declare const acquireVsCodeApi: (() => { postMessage(message: PageRequest): void }) | undefined;

const editor = typeof acquireVsCodeApi === 'function' ? acquireVsCodeApi() : undefined;
const waiting = new Map<number, (reply: PageReply) => void>();
let lastId = 0;

if (editor) addEventListener('message', ({ data }: MessageEvent<PageReply>) => waiting.get(data.id)?.(data));

async function send(request: PageRequest): Promise<PageReply> {
  if (editor) {
    editor.postMessage(request);
    return new Promise<PageReply>((resolve) => waiting.set(request.id, resolve)).finally(() =>
      waiting.delete(request.id),
    );
  }
  const token = new URLSearchParams(location.search).get('token') ?? '';
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const response = await fetch(`/api/${request.name}`, {
    method: 'POST',
    headers,
    body: JSON.stringify(request.input),
  }).catch(() => undefined);
  if (!response) return { id: request.id, error: 'The server does not answer. Start `ai-context dashboard` again.' };
  return (await response.json()) as PageReply;
}

/** Runs an operation, through the editor or through the server that sent this page. */
export async function run<Name extends DashboardOperation>(name: Name, input: InputOf<Name>): Promise<OutputOf<Name>> {
  const { output, error } = await send({ id: ++lastId, name, input });
  if (error !== undefined) throw new Error(error);
  return output as OutputOf<Name>;
}
