import { fnv1a } from '../../text/hash';

/**
 * Numbers keys in the order in which they come. A `Map` takes several times as long over half a million fresh strings,
 * and the hashes that this one keeps are needed for the buckets anyway.
 */
export class KeyTable {
  readonly keys: string[] = [];
  readonly hashes: number[] = [];
  /** Pairs of a hash and its key's number plus one. */
  private slots = new Int32Array(1 << 10);

  numberOf(key: string): number {
    const hash = fnv1a(key);
    const { slots, keys } = this;
    const mask = slots.length - 2;
    let slot = (hash << 1) & mask;
    for (let taken; (taken = slots[slot + 1]!) > 0; slot = (slot + 2) & mask)
      if (slots[slot] === hash && keys[taken - 1] === key) return taken - 1;
    slots[slot] = hash;
    slots[slot + 1] = keys.push(key);
    if (this.hashes.push(hash) * 4 > slots.length) this.grow();
    return keys.length - 1;
  }

  private grow(): void {
    const slots = (this.slots = new Int32Array(this.slots.length * 4));
    const mask = slots.length - 2;
    this.hashes.forEach((hash, number) => {
      let slot = (hash << 1) & mask;
      while (slots[slot + 1]! > 0) slot = (slot + 2) & mask;
      slots[slot] = hash;
      slots[slot + 1] = number + 1;
    });
  }
}
