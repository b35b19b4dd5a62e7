import type { MemberFact } from '../../model/code-facts';
import type { Guard } from '../../model/surface';
import {
  type Call,
  type ClassValue,
  definitionOf,
  enter,
  type ExternalValue,
  type Frame,
  instanceOf,
  is,
  plainText,
  type Tracer,
  type Value,
} from '../api';
import { callsIn, decoratorCallsOf } from '../shared/functions';
import { describeGuard, describeGuards } from '../shared/guards/describe';
import { isOtherRefusal } from '../shared/guards/guard-names';
import { absentIn } from '../shared/guards/lenient';
import type { EndpointFinding, GlobalGuardFinding } from '../shared/routing/findings';
import { writtenName } from '../shared/routing/handlers';
import { decoratorCalls, named } from './decorators';
import { providersIn } from './providers';

const ANYONE = /^(\w+[_.])?(everyone|anyone|public|anonymous)$/i;
const ASKS_NOBODY = /^(Setup|Feature(Flag)?|Public(Endpoint)?|NoPermission)Guard$/;
const OPT_OUT = /public|anonymous|(skip|no|without|optional)_?(jwt)?_?auth|unprotected|unguarded/i;

/** To Nest all of these are guards, but a rate limit or a switch is none to us. */
function guardsGiven(values: Value[]): Guard[] {
  return values.flatMap(describeGuards).filter(({ name }) => !isOtherRefusal(name) && !ASKS_NOBODY.test(name));
}

/** The guards of a controller's method, and whether the global ones hold for it. */
export function guardsOfMethod(
  tracer: Tracer,
  controller: ClassValue,
  member: MemberFact,
  frame: Frame,
): Pick<EndpointFinding, 'guards' | 'guardGroups'> {
  const onClass = decoratorCalls(tracer.evaluateAll(controller.facts.decorators, controller.closure));
  const onMethod = decoratorCalls(tracer.evaluateAll(member.decorators, frame));
  const guardsIn = (decorators: ExternalValue[]): Guard[] =>
    guardsGiven(named(decorators, 'UseGuards').flatMap(({ args }) => args));
  const optsOut = (decorators: ExternalValue[], written: (string | undefined)[]): boolean => {
    const keys = named(decorators, 'SetMetadata').map((call) =>
      call.at(1) === false ? undefined : plainText(call.at(0)),
    );
    return [...keys, ...written].some((it) => OPT_OUT.test(it ?? ''));
  };
  const isPublicMethod = optsOut(
    onMethod,
    (member.decorators ?? []).map((it) => writtenName(frame, it)),
  );
  const isPublicClass = optsOut(
    onClass,
    controller.facts.decorators.map((it) => writtenName(controller, it)),
  );
  const ownDemands = decoratorCallsOf(tracer, member.decorators, frame).flatMap(demandsOf);
  const demands = [
    ...decoratorCallsOf(tracer, controller.facts.decorators, controller.closure).flatMap(demandsOf),
    ...ownDemands,
  ];
  const keys = named([...onClass, ...onMethod], 'SetMetadata').flatMap((call) => plainText(call.at(0)) ?? []);
  const isForAnyone = ownDemands.some(({ args }) => args?.some((it) => ANYONE.test(it)));
  return {
    guards: [...(isPublicMethod ? [] : guardsIn(onClass)), ...guardsIn(onMethod), ...(isForAnyone ? [] : demands)],
    guardGroups: isPublicMethod || isPublicClass || isForAnyone ? [] : ['nest', ...keys.map(groupOfKey)],
  };
}

/** A decorator's own demand, or those of the decorators that it is made of: `const AdminOnly = () => Roles('admin')`. */
function demandsOf(call: Call): Guard[] {
  const own = demandOf(call);
  if (own.length > 0 || !is(call.callee, 'function')) return own;
  const parts = callsIn(call, call.callee, call).filter(
    ({ name = '' }) => /^[A-Z]/.test(name) && !/Guards?$/.test(name),
  );
  return parts.flatMap(demandOf);
}

/** A decorator such as `@Roles('admin')`, which a guard reads. */
function demandOf(call: Call): Guard[] {
  const { name = '' } = call;
  const isDemand =
    /role|permission|scope|polic|abilit|auth/i.test(name) && !OPT_OUT.test(name) && !name.startsWith('Api');
  return isDemand ? [{ ...describeGuard(name, undefined, call), isUnlisted: true }] : [];
}

/** `{ provide: APP_GUARD, useClass: ... }`, also among the providers of a dynamic module. */
export function readGlobalGuards(tracer: Tracer): void {
  for (const provider of providersIn(tracer)) {
    const token = provider.get('provide');
    if ((is(token, 'external') ? token.name : token) !== 'APP_GUARD') continue;
    addGlobalGuards(
      tracer,
      ['useClass', 'useExisting', 'useValue'].flatMap((it) => provider.get(it) ?? []),
    );
  }
}

export function addGlobalGuards(tracer: Tracer, values: Value[]): void {
  const { repo, path } = tracer.file;
  // In a repository of several applications, each has its own `src`.
  const folder = /^(.*\/)src\//.exec(path)?.[1];
  for (const guard of values) {
    const key = keyAwaitedBy(tracer, guard);
    const group = key === undefined ? 'nest' : groupOfKey(key);
    tracer.emit<GlobalGuardFinding>({ kind: 'global-guard', group, repo, folder, guards: guardsGiven([guard]) });
  }
}

function groupOfKey(key: string): string {
  return `nest ${key}`;
}

/** The key of the metadata without which a guard lets everyone in: `if (!reflector.get(KEY, ...)) return true`. */
function keyAwaitedBy({ evaluator }: Tracer, guard: Value): string | undefined {
  const method = evaluator.member(is(guard, 'class') ? instanceOf(guard) : guard, 'canActivate');
  if (!is(method, 'function')) return undefined;
  const passing = method.file
    .scope(method.scope)
    .returns.filter(({ value }) => typeof value === 'object' && value?.kind === 'constant' && value.value === true);
  for (const absent of passing.flatMap(({ when }) => absentIn(when))) {
    // `!roles?.length` asks the same of a list.
    const asked =
      typeof absent === 'object' && absent?.kind === 'member' && absent.name === 'length' ? absent.object : absent;
    const { expr, frame } = definitionOf(evaluator, asked, enter(method, undefined));
    const lookup = typeof expr === 'object' && expr?.kind === 'call' ? evaluator.callAt(frame, expr.index) : undefined;
    if (lookup && /reflector\.get/i.test(writtenName(lookup, lookup.facts.callee) ?? ''))
      return plainText(lookup.at(0));
  }
  return undefined;
}
