import { dependsOn } from '../../model/dependencies';
import { codeFileAt, instanceOf, plainText, symbolOf } from '../api';
import type { Framework } from '../framework';
import { decoratorCallsOf } from '../shared/functions';
import { option } from '../shared/values';
import { register } from '../template-functions';
import { linkTemplate } from './templates';

/** `app-gauge` or `[appTip]`, alone or on one kind of element. */
const SELECTOR = /^\w*\[(\w+)\]$|^([\w-]+)$/;

/** A template names the members of the component in the script beside it, and other classes by a selector or as a pipe. */
export const angular: Framework = {
  name: 'angular',
  language: 'javascript',
  packages: ['@angular/core'],

  onClass(value, tracer) {
    const id = symbolOf(value);
    for (const decorator of decoratorCallsOf(tracer, value.facts.decorators, value.closure)) {
      const setting = (key: string): string => plainText(option(tracer.evaluator, decorator.at(0), key)) ?? '';
      if (decorator.name === 'Pipe') register(tracer, setting('name'), id && `${id}.transform`);
      if (decorator.name !== 'Component' && decorator.name !== 'Directive') continue;
      if (decorator.name === 'Component') linkTemplate(tracer, value, decorator);
      for (const selector of setting('selector').split(',')) {
        const [, attribute, element = attribute] = SELECTOR.exec(selector.trim()) ?? [];
        if (element) register(tracer, element, id);
      }
    }
  },

  globalValue({ evaluator, file }, name) {
    const script = file.path.endsWith('.html')
      ? codeFileAt(evaluator, file.repo, file.path.replace(/html$/, 'ts'))
      : undefined;
    if (!script) return undefined;
    evaluator.dependOn(dependsOn.layout(script.key));
    const index = script.code.classes.findIndex(({ decorators }) => decorators.length > 0);
    return index < 0
      ? undefined
      : evaluator.ownMember(instanceOf(evaluator.classAt(evaluator.moduleFrame(script), index)), name);
  },
};
