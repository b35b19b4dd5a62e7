import { hash } from 'node:crypto';

/** 64 bits in hex: enough to tell contents apart, and no defence against an adversary. */
export function hashOf(data: string | Uint8Array): string {
  return hash('sha1', data, 'hex').slice(0, 16);
}
