import { messageOf } from '../../model/errors';
import { isJsonObject, parseJsonObject } from '../../platform/state-format';
import { redactSecrets } from '../../text/redact';

export interface EmbeddingServer {
  /** The base of an OpenAI-style API, such as `http://localhost:11434/v1`. */
  url: string;
  model: string;
}

export function isLoopback({ hostname }: URL): boolean {
  return hostname === 'localhost' || hostname === '[::1]' || /^127(\.\d+){3}$/.test(hostname);
}

/** One vector of length 1 for each text. Secrets are taken out before anything is sent. */
export async function embed(
  server: EmbeddingServer,
  texts: readonly string[],
  signal?: AbortSignal,
): Promise<Float32Array[]> {
  const response = await fetch(endpointOf(server.url), {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ model: server.model, input: texts.map(redactSecrets) }),
    // The user chose this server, and no other.
    redirect: 'error',
    signal,
  }).catch((error: unknown) => {
    signal?.throwIfAborted();
    const cause = error instanceof Error && error.cause ? error.cause : error;
    throw new Error(`${server.url} could not be reached (${messageOf(cause) || 'no connection'}).`);
  });
  const { data, error } = parseJsonObject(await response.text()) ?? {};
  if (!response.ok) {
    const detail = isJsonObject(error) ? error.message : error;
    throw new Error(`${server.url} answered ${response.status}${typeof detail === 'string' ? `: ${detail}` : ''}.`);
  }
  const rows = (Array.isArray(data) ? data : []).filter(isJsonObject).sort((a, b) => Number(a.index) - Number(b.index));
  const vectors = rows.map(({ embedding }) => unitVector(embedding));
  if (vectors.length !== texts.length || vectors.some(({ length }) => length === 0 || length !== vectors[0]?.length)) {
    throw new Error(`${server.url} did not answer with one embedding for each text.`);
  }
  return vectors;
}

function endpointOf(base: string): URL {
  const url = new URL(base);
  const path = url.pathname.replace(/\/+$/, '') || '/v1';
  url.pathname = path.endsWith('/embeddings') ? path : `${path}/embeddings`;
  return url;
}

function unitVector(numbers: unknown): Float32Array {
  if (!Array.isArray(numbers) || !numbers.every(Number.isFinite)) return new Float32Array();
  const vector = Float32Array.from(numbers as number[]);
  const length = Math.sqrt(similarityOf(vector, vector)) || 1;
  return vector.map((value) => value / length);
}

/** The cosine, for vectors of length 1. */
export function similarityOf(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += a[at]! * b[at]!;
  return sum;
}
