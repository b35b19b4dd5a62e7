import { randomBytes, timingSafeEqual } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Engine } from '../../engine/engine';
import { messageOf, UserError } from '../../model/errors';
import { bundlePath, mediaPath } from '../../platform/assets';
import { errorCode } from '../../platform/file-errors';
import { parseJsonObject } from '../../platform/state-format';
import { DASHBOARD_OPERATIONS } from './protocol';

export interface DashboardOptions {
  port: number;
  host: string;
  /** Origins besides loopback under which the page may be opened. */
  origins: string[];
}

const LOOPBACK = /^(127(\.\d+){3}|localhost|::1)$/i;
const MAX_BODY_BYTES = 1 << 16;

/** Serves the dashboard. The URL holds the token, without which nothing is answered. */
export async function serveDashboard(
  engine: Engine,
  { port, host, origins }: DashboardOptions,
): Promise<{ server: Server; url: string }> {
  const listed = origins.map(originOf);
  if (!LOOPBACK.test(host) && listed.length === 0) {
    throw new UserError(
      'usage',
      `${host} can be reached from other machines.`,
      'List the origins that may use it with --allow-origin.',
    );
  }
  const server = createServer();
  await new Promise<void>((resolve, reject) => server.once('error', reject).listen(port, host, resolve)).catch(
    (error: unknown) => {
      const cause = errorCode(error) === 'EADDRINUSE' ? 'is in use' : `cannot be opened (${messageOf(error)})`;
      throw new UserError('refused', `Port ${port} of ${host} ${cause}.`, 'Choose another with --port.');
    },
  );
  const names = [...(LOOPBACK.test(host) ? [host.includes(':') ? `[${host}]` : host] : []), '127.0.0.1', 'localhost'];
  const own = names.map((name) => new URL(`http://${name}:${(server.address() as AddressInfo).port}`));
  const allowed = LOOPBACK.test(host) ? [...own, ...listed] : [...listed, ...own];
  const token = randomBytes(24).toString('base64url');
  server.on('request', (request, response) => {
    answer(engine, request, response, allowed, token).catch((error: unknown) =>
      reply(response, error instanceof UserError ? 400 : 500, { error: messageOf(error) }),
    );
  });
  return { server, url: `${allowed[0]?.origin}/?token=${token}` };
}

function originOf(text: string): URL {
  if (URL.canParse(text) && /^https?:\/\/[^*]+$/.test(text)) return new URL(text);
  throw new UserError('usage', `"${text}" is not an origin.`, 'Write each one in full, such as http://devbox:3456.');
}

async function answer(
  engine: Engine,
  request: IncomingMessage,
  response: ServerResponse,
  allowed: URL[],
  token: string,
): Promise<void> {
  const { host, origin, authorization } = request.headers;
  // The host defeats a site that rebinds its name to our address, and the origin one that merely sends us requests.
  if (
    !allowed.some((it) => it.host === host?.toLowerCase()) ||
    (origin !== undefined && !allowed.some((it) => it.origin === origin))
  ) {
    return reply(response, 403, { error: 'This host or origin is not allowed.' });
  }
  const url = new URL(request.url ?? '/', 'http://localhost');
  const given = Buffer.from(authorization?.replace(/^Bearer /, '') ?? url.searchParams.get('token') ?? '');
  if (given.length !== token.length || !timingSafeEqual(given, Buffer.from(token))) {
    return reply(response, 401, {
      error: 'The token is missing or wrong. Open the address that `ai-context dashboard` printed.',
    });
  }
  if (request.method === 'GET' && url.pathname === '/') return sendPage(response);
  const name = DASHBOARD_OPERATIONS.find((it) => url.pathname === `/api/${it}`);
  if (request.method !== 'POST' || !name) return reply(response, 404, { error: 'There is nothing here.' });
  const body = await bodyOf(request);
  const input = body === undefined ? undefined : parseJsonObject(body || '{}');
  if (!input)
    return reply(response, body === undefined ? 413 : 400, {
      error: `Send a JSON object of at most ${MAX_BODY_BYTES} bytes.`,
    });
  reply(response, 200, { output: await engine.run(name, input as never) });
}

async function bodyOf(request: IncomingMessage): Promise<string | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request as AsyncIterable<Buffer>)
    if ((size += chunk.length) <= MAX_BODY_BYTES) chunks.push(chunk);
  return size > MAX_BODY_BYTES ? undefined : Buffer.concat(chunks).toString();
}

const HEADERS = { 'cache-control': 'no-store', 'referrer-policy': 'no-referrer', 'x-content-type-options': 'nosniff' };

function reply(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { ...HEADERS, 'content-type': 'application/json' }).end(JSON.stringify(body));
}

function sendPage(response: ServerResponse): void {
  const nonce = randomBytes(16).toString('base64url');
  const policy = `default-src 'none'; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'; connect-src 'self'; frame-ancestors 'none'`;
  const page = `<!doctype html>
<html lang="en">
<head><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>AI Context</title>
<style nonce="${nonce}">${readFileSync(mediaPath('dashboard.css'), 'utf8')}</style></head>
<body><script nonce="${nonce}">${readFileSync(bundlePath('dashboard.js'), 'utf8')}</script></body>
</html>`;
  response
    .writeHead(200, { ...HEADERS, 'content-type': 'text/html; charset=utf-8', 'content-security-policy': policy })
    .end(page);
}
