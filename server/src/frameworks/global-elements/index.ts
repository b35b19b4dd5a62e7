import { componentNameOf } from '../../text/words';
import { plainText, symbolOf } from '../api';
import type { Framework } from '../framework';
import { decoratorCallsOf } from '../shared/functions';
import { writtenName } from '../shared/routing/handlers';
import { register } from '../template-functions';

/** Components that are registered once under a name, which any template may then use: Vue's, and custom elements. */
export const globalElements: Framework = {
  name: 'global elements',
  language: 'javascript',

  onCall(call, tracer) {
    const isOfVue = call.name === 'component';
    const isCustom = call.name === 'define' && writtenName(call, call.facts.callee)?.endsWith('customElements.define');
    const name = (isOfVue || isCustom) && call.count > 1 ? plainText(call.at(0)) : undefined;
    if (name !== undefined) register(tracer, isOfVue ? componentNameOf(name) : name, symbolOf(call.at(1)));
  },

  onClass(value, tracer) {
    const decorator = decoratorCallsOf(tracer, value.facts.decorators, value.closure).find(
      ({ name }) => name === 'customElement',
    );
    const name = plainText(decorator?.at(0));
    if (name !== undefined) register(tracer, name, symbolOf(value));
  },
};
