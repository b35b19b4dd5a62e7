import { allowEngineTuning } from '../../platform/engine-tuning';
import { runCli } from './program';

allowEngineTuning();

// A reader such as `head` may close the pipe early: it has what it wanted.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
}

void runCli(process.argv.slice(2)).then((status) => {
  process.exitCode = status;
});
