import type { Progress } from '../model/progress';

const PHASES: Record<Progress['phase'], string> = {
  scan: 'Scanning',
  parse: 'Parsing',
  link: 'Linking',
  check: 'Checking types',
  save: 'Saving',
  import: 'Importing',
  analyze: 'Analyzing',
};

export function describeProgress({ phase, done, total }: Progress): string {
  return total > 0 ? `${PHASES[phase]} ${done}/${total}` : PHASES[phase];
}
