import { posix } from 'node:path';
import picomatch from 'picomatch';
import { folderOf } from '../../model/dependencies';
import { fileKey } from '../../model/ids';
import { type Call, codeFileAt, is, pathsUnder, symbolOf, type Tracer } from '../api';
import type { Framework } from '../framework';
import { plainTextsIn } from '../shared/values';

const PLATFORMS = ['ios', 'android', 'native', 'web'];
const PLATFORM_SUFFIX = new RegExp(`(\\.(${PLATFORMS.join('|')}))?(?=\\.[jt]sx?$)`);

/** Vite's `import.meta.glob` imports every file that its patterns match. */
const globImports: Framework = {
  name: 'glob imports',
  language: 'javascript',
  onCall(call, { evaluator, file, links }) {
    if (
      call.name !== 'glob' ||
      call.depth > 0 ||
      !is(call.callee, 'external') ||
      call.callee.path !== 'import.meta.glob'
    )
      return;
    const written = plainTextsIn(call.at(0));
    const fromRoot = (pattern: string): string =>
      posix.join(pattern.startsWith('.') ? folderOf(file.path) : '.', pattern);
    const ignore = written.filter((it) => it.startsWith('!')).map((it) => fromRoot(it.slice(1)));
    for (const pattern of written.filter((it) => !it.startsWith('!')).map(fromRoot)) {
      const matches = picomatch(pattern, { ignore });
      for (const path of pathsUnder(evaluator, file.repo, picomatch.scan(pattern).base).filter(
        (it) => it !== file.path && matches(it),
      ))
        links.push(['imports', '', fileKey(file.repo, path), call.facts.line, 'static']);
    }
  },
};

/** React Native builds each platform from its own file, so a call of one is a call of the others. */
const platformFiles: Framework = {
  name: 'platform files',
  language: 'javascript',
  packages: ['react-native', 'expo'],
  onCall: linkOtherPlatforms,
};

function linkOtherPlatforms(call: Call, tracer: Tracer): void {
  const { callee, depth, evaluator, file } = call;
  if (depth > 0 || !is(callee, 'function') || callee.file === file) return;
  const { repo, path } = callee.file;
  const { owner } = callee.file.scope(callee.scope);
  for (const other of PLATFORMS.map((it) => path.replace(PLATFORM_SUFFIX, `.${it}`)).filter((it) => it !== path)) {
    const twin = codeFileAt(evaluator, repo, other);
    const target = twin && symbolOf(evaluator.member({ kind: 'module', file: twin }, owner));
    if (target) tracer.mayRun(call, target);
  }
}

export const bundlers = [globImports, platformFiles];
