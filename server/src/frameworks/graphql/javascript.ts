import type { Expr } from '../../model/code-facts';
import type { Guard } from '../../model/surface';
import { is, keysOf, plainText, type Tracer, type Value } from '../api';
import type { Framework } from '../framework';
import { guardsOfMethod } from '../nest/guards';
import { addEntry } from '../shared/entries/findings';
import { decoratorCallsOf } from '../shared/functions';
import { addGuardGap } from '../shared/gaps';
import { describeGuard, describeGuards } from '../shared/guards/describe';
import { guardsAround, guardsWritten } from '../shared/guards/layers';
import { objectsWithKey } from '../shared/literals';
import { handlerOf } from '../shared/routing/handlers';
import { option } from '../shared/values';
import { isRootType, ROOT_TYPES } from './schema/types';

const GUARDING_DIRECTIVE = /^@\w*(auth(?!or\b)|privilege|permission|role|scope|policy)\w*/i;
const DECORATING = /^(@nestjs\/graphql|type-graphql)$/;

/** Resolver maps, and the decorated methods of NestJS and TypeGraphQL. */
export const javascriptResolvers: Framework = {
  name: 'graphql',
  language: 'javascript',
  packages: [/graphql|apollo|^mercurius$/],

  onFile(tracer) {
    for (const map of objectsWithKey(tracer, Object.values(ROOT_TYPES))) readMap(tracer, map);
  },

  onCall(call, tracer) {
    const isShield = call.name === 'shield' && is(call.callee, 'external') && call.callee.package === 'graphql-shield';
    if (isShield) addGuardGap(tracer, 'shield', call.file, call.facts.line);
  },

  onClass(owner, tracer) {
    const { file, facts, closure } = owner;
    const guardsIn = (decorators: Expr[] | undefined): Guard[] =>
      decoratorCallsOf(tracer, decorators, closure).flatMap((call) => {
        if (call.name === 'Authorized') return describeGuard(call.name, undefined, call);
        if (call.name === 'UseMiddleware') return guardsWritten(tracer, call.facts.args, call.frame);
        if (call.name === 'Directive') return guardsOfDirective(plainText(call.at(0)));
        return call.name === 'UseGuards' ? call.args.flatMap(describeGuards) : [];
      });
    for (const member of facts.members) {
      for (const { callee, args, evaluator } of decoratorCallsOf(tracer, member.decorators, closure)) {
        const type = is(callee, 'external') && DECORATING.test(callee.package) ? (callee.name ?? '') : '';
        if (!isRootType(type) || member.symbol === undefined) continue;
        const given = args.map((it) => plainText(option(evaluator, it, 'name') ?? it)).find(Boolean);
        const guards = [...guardsIn(facts.decorators), ...guardsIn(member.decorators)];
        const name = `${type}.${given ?? member.name}`;
        addEntry(tracer, undefined, {
          entry: 'graphql',
          name,
          framework: 'graphql',
          handler: file.idOf(member.symbol),
          guards,
          ...(is(callee, 'external') &&
            callee.package === '@nestjs/graphql' &&
            guardsOfMethod(tracer, owner, member, closure)),
        });
      }
    }
  },
};

function guardsOfDirective(text = ''): Guard[] {
  const name = GUARDING_DIRECTIVE.exec(text)?.[0];
  return name === undefined ? [] : [{ name }];
}

function readMap(tracer: Tracer, map: Value): void {
  const { evaluator } = tracer;
  for (const type of Object.values(ROOT_TYPES)) {
    const fields = option(evaluator, map, type) ?? null;
    for (const field of keysOf(evaluator, fields)) {
      const value = evaluator.member(fields, field);
      const resolver = option(evaluator, value, 'resolve') ?? option(evaluator, value, 'subscribe') ?? value;
      // A map of permissions has the same shape.
      if (is(resolver, 'external') ? resolver.package === 'graphql-shield' : !is(resolver, 'function')) continue;
      const handling = { handler: handlerOf(resolver), guards: guardsAround(tracer, resolver) };
      addEntry(tracer, undefined, { entry: 'graphql', name: `${type}.${field}`, framework: 'graphql', ...handling });
    }
  }
}
