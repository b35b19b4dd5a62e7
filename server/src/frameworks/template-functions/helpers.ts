import { MODULE_SYMBOL } from '../../model/ids';
import { type Call, plainText, type Value } from '../api';
import type { Framework } from '../framework';
import { handlerOf } from '../shared/routing/handlers';
import { entriesOf, externalsOf, option } from '../shared/tables/reading/values';
import { registerHelper } from '.';

const ENGINES = /handlebars|hbs|nunjucks/;
const ADDS_HELPER = /^(registerHelper|addFilter|addGlobal)$/;

/** The helpers of Handlebars, and the filters and globals of Nunjucks. */
export const templateHelpers: Framework = {
  name: 'template helpers',
  language: 'javascript',
  packages: [ENGINES],

  onCall(call, tracer) {
    // One that is written in place has no symbol, and its file stands for it.
    for (const [name, helper] of helpersGivenTo(call))
      registerHelper(tracer, name, handlerOf(helper) ?? call.file.idOf(MODULE_SYMBOL));
  },
};

function helpersGivenTo(call: Call): [name: string, helper: Value][] {
  if (!ADDS_HELPER.test(call.name ?? '')) {
    const isOfEngine = externalsOf(call.callee).some((it) => ENGINES.test(it.package));
    return isOfEngine ? entriesOf(option(call.at(0), 'helpers')) : [];
  }
  const name = plainText(call.at(0));
  return name === undefined ? entriesOf(call.at(0)) : [[name, call.at(1) ?? null]];
}
