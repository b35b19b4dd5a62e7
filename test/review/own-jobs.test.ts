import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

const FILES = {
  'package.json': manifest('@nestjs/common'),
  'jobs.ts': `
    import { SetMetadata } from '@nestjs/common';

    export const OnJob = (config) => SetMetadata('job', config);

    export class Jobs {
      queue(item) {}
    }
  `,
  'beds.ts': `
    import { Jobs, OnJob } from './jobs';

    export class Beds {
      constructor(private jobs: Jobs) {}

      plan() {
        this.jobs.queue({ name: 'water-beds', data: {} });
      }

      @OnJob({ name: 'water-beds', queue: 'garden' })
      water() {}
    }
  `,
};

describe("a review of a project's own job system", () => {
  const box = useSandbox();

  it('warns where a send has lost its handler', async () => {
    const { findings } = await reviewable(box, FILES);
    assert.deepEqual(await findings({ 'beds.ts': ["'water-beds', queue", "'soak-beds', queue"] }), [
      'warning orphan-job job:water-beds @ beds.ts',
    ]);
  });

  it('is sure of that where other jobs go by the same convention', async () => {
    const sibling = (name: string) => FILES['beds.ts'].replaceAll('water-beds', name);
    const { findings } = await reviewable(box, {
      ...FILES,
      'lawns.ts': sibling('mow-lawns'),
      'trees.ts': sibling('prune-trees'),
    });
    assert.deepEqual(await findings({ 'beds.ts': ["'water-beds', queue", "'soak-beds', queue"] }), [
      'error orphan-job job:water-beds @ beds.ts',
    ]);
  });
});
