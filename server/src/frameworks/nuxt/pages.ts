import { MODULE_SYMBOL, type NodeId } from '../../model/ids';
import type { Guard } from '../../model/surface';
import { type CodeFile, codeFileAt, is, known, plainText, type Tracer, type Value } from '../api';
import { folderSetting, placeIn } from '../shared/applications';
import { guardsAmong } from '../shared/guards/layers';
import { addFileScreen, patternOfPlace } from '../shared/routing/file-routes';
import { finishPattern, fromColonSyntax } from '../shared/routing/patterns';
import { option, plainTextsIn } from '../shared/values';
import { NUXT } from './server';

const PAGE = /^(.*?)(?:(?<=^|\/)index)?(?:\.(?:client|server))?\.(?:vue|[jt]sx)$/;
const KEEPS_OUT = /^(?!.*(guest|unauth|no-?auth)).*(auth|admin|protected|logged|permission|role)/i;

export function readPage(tracer: Tracer): void {
  const { file, evaluator } = tracer;
  if (!file.path.includes('pages/') || /\/-[^/]*$/.test(file.path)) return;
  const foldersOf = (config: Value): string[] =>
    [folderSetting(tracer, config, 'srcDir') ?? '', 'app/', 'src/'].map((it) => `${it}pages/`);
  const place = PAGE.exec(placeIn(tracer, NUXT, foldersOf)?.inside ?? '')?.[1];
  if (place === undefined) return;
  // Version 2 writes a parameter as `_id`.
  const page = patternOfPlace(place).replace(/(?<=\/)_(\w+)/g, '{$1}');
  const calls = file.code.calls.map((_, index) => evaluator.callAt(evaluator.moduleFrame(file), index));
  const meta = calls.find(({ name }) => name === 'definePageMeta')?.at(0);
  const pathsIn = (name: string): string[] =>
    plainTextsIn(option(evaluator, meta, name)).flatMap((it) =>
      it.startsWith('/') ? finishPattern(fromColonSyntax(it)).pattern : [],
    );
  // Nuxt names `/users/{id}` `users-id`.
  const aliases = [plainText(option(evaluator, meta, 'name')) ?? page.match(/[\w-]+/g)?.join('-') ?? 'index'];
  const guards = guardsOfPage(tracer, plainTextsIn(option(evaluator, meta, 'middleware')));
  const runs = layoutOf(tracer, option(evaluator, meta, 'layout'));
  addFileScreen(tracer, 'nuxt', pathsIn('path')[0] ?? page, { aliases, guards, runs });
  for (const path of pathsIn('alias')) addFileScreen(tracer, 'nuxt', path, { guards, runs });
}

/** The folder that holds `pages/`, empty or with a `/` at its end. */
function homeOf({ path }: CodeFile): string {
  return path.replace(/(^|\/)pages\/.*/, '$1');
}

function layoutOf({ file, evaluator }: Tracer, setting: Value | undefined): NodeId[] {
  const name = setting === undefined ? 'default' : plainText(setting);
  const layout = name && codeFileAt(evaluator, file.repo, `${homeOf(file)}layouts/${name}.vue`);
  return layout ? [layout.idOf(MODULE_SYMBOL)] : [];
}

/** The route middleware of these names, as far as its code or its name says that it keeps strangers out. */
function guardsOfPage(tracer: Tracer, names: string[]): Guard[] {
  const { file, evaluator } = tracer;
  const home = homeOf(file);
  return names.flatMap((name) => {
    const own = ['ts', 'js']
      .map((it) => codeFileAt(evaluator, file.repo, `${home}middleware/${name}.${it}`))
      .find(Boolean);
    const defined = own && known(evaluator.member({ kind: 'module', file: own }, 'default'));
    const [guard] = guardsAmong(tracer, is(defined, 'external') ? defined.call?.at(0) : defined);
    return guard || KEEPS_OUT.test(name) ? { ...guard, name } : [];
  });
}
