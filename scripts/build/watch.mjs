import { watch } from 'node:fs';
import { join } from 'node:path';
import { root } from '../paths.mjs';

const SOURCES = ['server/src', 'client/src'];
const SETTLE_MS = 150;

/** Builds again after each change to the source, one build at a time. */
export function keepBuilding(build) {
  let builds = Promise.resolve();
  let timer;
  const buildNext = () => {
    builds = builds.then(build).then(
      () => console.log(`Built at ${new Date().toLocaleTimeString()}.`),
      // esbuild has printed the place of the error.
      (error) => console.error(error.message.split('\n')[0]),
    );
  };
  for (const folder of SOURCES) {
    watch(join(root, folder), { recursive: true }, () => {
      clearTimeout(timer);
      timer = setTimeout(buildNext, SETTLE_MS);
    });
  }
  buildNext();
}
