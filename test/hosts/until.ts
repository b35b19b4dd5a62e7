import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';

export async function until(condition) {
  const deadline = Date.now() + 20_000;
  for (; !condition(); await sleep(20)) assert.ok(Date.now() < deadline, `never true: ${condition}`);
}
