import type { Rule } from '../change';

export const outOfScope: Rule = ({ setting }) =>
  setting.strayPaths.map(({ repo = '', path, reason }) => ({
    rule: 'out-of-scope',
    severity: 'warning',
    subject: path,
    repo,
    path,
    line: 1,
    message: `${path} changed. ${reason}`,
    remedy: 'Undo that change, or have the user agree to it.',
    affected: [],
  }));
