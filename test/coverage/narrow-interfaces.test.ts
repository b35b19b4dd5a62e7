import assert from 'node:assert/strict';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';

describe('a class that fits an interface without naming it', () => {
  const box = useSandbox();

  const FILES = {
    'kiln.ts': `
      export class Kiln {
        startFiring(cone: number) {
          return cone;
        }
      }

      export const preheat = () => new Kiln().startFiring(1);
    `,
    'studio.ts': `
      export interface Heater {
        startFiring(cone: number): number;
      }

      export function fire(heater: Heater) {
        return heater.startFiring(6);
      }
    `,
  };

  async function spotsIn(files: Record<string, string>) {
    const { engine } = await questionsAbout(box, files);
    const { blindSpots } = await engine.run('callers', { target: 'Kiln.startFiring' });
    return blindSpots.map(({ path, line }) => `${path}:${line}`);
  }

  it("may be called wherever the interface's method is", async () => {
    assert.deepEqual(await spotsIn(FILES), ['studio.ts:6']);
  });

  it('is not taken to be where another class implements it', async () => {
    const pit = `
      import type { Heater } from './studio';

      export class Pit implements Heater {
        startFiring(cone: number) {
          return cone;
        }
      }
    `;
    assert.deepEqual(await spotsIn({ ...FILES, 'pit.ts': pit }), []);
  });
});
