import { hash } from 'node:crypto';

/** 64 bits in hex: enough to tell contents apart, and no defence against an adversary. */
export function hashOf(data: string | Uint8Array): string {
  return hash('sha1', data, 'hex').slice(0, 16);
}

/** 32-bit FNV-1a over code units. Stored fingerprints and snapshots rest on it, so it must never change. */
export function fnv1a(text: string): number {
  let hash = 0x811c9dc5 | 0;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash;
}
