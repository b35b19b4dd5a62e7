import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

/**
 * A scripted model on loopback: `turns[n]` gives the events of its nth streamed reply.
 * It is also the clients' proxy, and refuses whatever they would send elsewhere.
 */
export async function startModel(turns) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    if (!/^\/.*(?:\/responses$|\/messages(?:\?|$)|:streamGenerateContent)/.test(request.url))
      return response.writeHead(404).end('{}');
    const events = turns[Math.min(requests.length, turns.length - 1)];
    requests.push(body);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    return response.end(
      events.map((event) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`).join(''),
    );
  });
  server.on('connect', (_request, socket) => socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, requests, close: () => server.close() };
}
