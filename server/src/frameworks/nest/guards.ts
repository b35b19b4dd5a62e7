import type { MemberFact } from '../../model/code-facts';
import type { Guard } from '../../model/surface';
import {
  type Call,
  type ClassValue,
  definitionOf,
  enter,
  externalBases,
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
import { guardsWritten } from '../shared/guards/layers';
import { absentIn } from '../shared/guards/lenient';
import type { EndpointFinding, GlobalGuardFinding } from '../shared/routing/findings';
import { namesIn, writtenName } from '../shared/routing/handlers';
import { fromColonSyntax } from '../shared/routing/patterns';
import { addRequestHooks } from '../shared/routing/request-hooks';
import { ancestry, classesOf } from '../shared/tables/reading/classes';
import { callNamed, flattened, plainTextsIn } from '../shared/values';
import { decoratorCalls, named } from './decorators';
import { providersIn } from './providers';
import { sparing } from './spared-requests';

const ANYONE = /^(\w+[_.])?(everyone|anyone|public|anonymous)$/i;
const ASKS_NOBODY = /^(Setup|Feature(Flag)?|Public(Endpoint)?|NoPermission)Guard$/;
const OPT_OUT = /public|anonymous|(skip|no|without|optional)_?(jwt)?_?auth|unprotected|unguarded/i;
const READS_METADATA = /reflector|getMetadata|getHandler|is_?public/i;
/** The group of the global guards that no metadata lifts. */
const UNCONDITIONAL = 'nest unconditional';

/** To Nest all of these are guards, but a rate limit or a switch is none to us. */
function guardsGiven(values: Value[]): Guard[] {
  return values.map(withoutMixin).flatMap(describeGuards).filter(asksWhoCalls);
}

function asksWhoCalls({ name }: Guard): boolean {
  return !isOtherRefusal(name) && !ASKS_NOBODY.test(name);
}

/** `mixin` only makes a class injectable. */
function withoutMixin(guard: Value): Value {
  return callNamed(guard, 'mixin')?.at(0) ?? guard;
}

/** Whatever stands there is a guard. One that is unknown, or known only as a `Type<CanActivate>`, goes by its spelling. */
function guardsUsedBy(use: Call, isLifted: (guard: Value) => boolean): Guard[] {
  const { evaluator, frame } = use;
  const isUnread = (it: Value): boolean =>
    namesIn(it).length === 0 || (is(it, 'external') && it.package === '@nestjs/common');
  return use.facts.args.flatMap((arg) => {
    const expr = typeof arg === 'object' && arg?.kind === 'spread' ? arg.value : arg;
    const given = flattened(evaluator.evaluate(expr, frame)).map(withoutMixin);
    const holding = given.filter((it) => !isLifted(it));
    const name = writtenName(use, expr);
    if (name === undefined || holding.length === 0 || !given.every(isUnread)) return guardsGiven(holding);
    const factory = typeof expr === 'object' && expr?.kind === 'call' ? evaluator.callAt(frame, expr.index) : undefined;
    return [describeGuard(name, undefined, factory)].filter(asksWhoCalls);
  });
}

/** The guards of a controller's method, and whether the global ones hold for it. */
export function guardsOfMethod(
  tracer: Tracer,
  controller: ClassValue,
  member: MemberFact,
  frame: Frame,
): Pick<EndpointFinding, 'guards' | 'guardGroups'> {
  const onClass = decoratorCalls(tracer, controller.facts.decorators, controller.closure);
  const onMethod = decoratorCalls(tracer, member.decorators, frame);
  const guardsIn = (decorators: ExternalValue[], isLifted: (guard: Value) => boolean): Guard[] =>
    named(decorators, 'UseGuards').flatMap((use) => guardsUsedBy(use, isLifted));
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
  const isPublic = isPublicMethod || isPublicClass;
  // A guard that stands beside the mark is there on purpose, unless it knows that mark.
  const knowsMark = (guard: Value): boolean => {
    if (!isPublic) return false;
    const source = sourceOf(tracer, guard) ?? '';
    return READS_METADATA.test(source) && /is_?public|skip_?auth/i.test(source);
  };
  const ofClass = guardsIn(onClass, isPublicMethod ? (it) => mayBeLifted(tracer, it) : knowsMark);
  return {
    guards: [...ofClass, ...guardsIn(onMethod, knowsMark), ...(isForAnyone ? [] : demands)],
    guardGroups: isForAnyone ? [] : [UNCONDITIONAL, ...(isPublic ? [] : ['nest', ...keys.map(groupOfKey)])],
  };
}

/** A mark such as `@Public()` means nothing to a guard that reads no metadata. */
function mayBeLifted(tracer: Tracer, guard: Value): boolean {
  const source = sourceOf(tracer, guard);
  return source === undefined || READS_METADATA.test(source);
}

/** The text of the files that declare a guard and its bases. Undefined where a package brings code other than Passport's. */
function sourceOf(tracer: Tracer, guard: Value): string | undefined {
  const { evaluator } = tracer;
  const isPassports = (it: Value): boolean => is(it, 'external') && it.package === '@nestjs/passport';
  const [owner] = classesOf(guard);
  if (!owner) return isPassports(guard) ? '' : undefined;
  if (!externalBases(evaluator, owner).every(isPassports)) return undefined;
  const files = ancestry(evaluator, owner).map((layer) => tracer.locate(layer.class.file, 0));
  return files.map(({ repo, path }) => evaluator.codebase.source.read(repo, path)).join('\n');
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
    const role = plainText(is(token, 'external') ? token.name : token) ?? '';
    const provided = (): Value[] => ['useClass', 'useExisting', 'useValue'].flatMap((it) => provider.get(it) ?? []);
    if (role === 'APP_GUARD') addGlobalGuards(tracer, provided());
    else if (/^APP_(INTERCEPTOR|FILTER|PIPE)$/.test(role)) addGlobalHooks(tracer, provided());
  }
}

export function addGlobalHooks(tracer: Tracer, values: Value[]): void {
  addRequestHooks(tracer, values, { framework: 'nest', folder: applicationFolder(tracer) });
}

export function addGlobalGuards(tracer: Tracer, values: Value[]): void {
  addGlobalHooks(tracer, values);
  for (const guard of values) {
    const key = keyAwaitedBy(tracer, guard);
    const group = key !== undefined ? groupOfKey(key) : mayBeLifted(tracer, guard) ? 'nest' : UNCONDITIONAL;
    addForApplication(tracer, { group, guards: guardsGiven([guard]).map((it) => sparing(tracer, it, guard)) });
  }
}

/** `app.use(…)`, which the underlying server runs before Nest's own guards. */
export function addServerMiddleware(tracer: Tracer, call: Call): void {
  addGlobalHooks(tracer, call.args);
  const paths = plainTextsIn(call.at(0));
  const guards = guardsWritten(tracer, call.facts.args.slice(paths.length > 0 ? 1 : 0), call.frame);
  const only = paths.length > 0 ? paths.map((path) => `${fromColonSyntax(path)}/*`) : undefined;
  // A path that is not known would seem to be every path.
  const isUnplaced = !only && call.count > 1 && !is(call.at(0), 'function');
  if (guards.length > 0 && !isUnplaced) addForApplication(tracer, { group: UNCONDITIONAL, guards, only });
}

function addForApplication(tracer: Tracer, finding: Pick<GlobalGuardFinding, 'group' | 'guards' | 'only'>): void {
  const place = { repo: tracer.file.repo, folder: applicationFolder(tracer) };
  tracer.emit<GlobalGuardFinding>({ kind: 'global-guard', ...place, ...finding });
}

/** In a repository of several applications, each has its own `src`. */
function applicationFolder({ file }: Tracer): string | undefined {
  return /^(.*\/)src\//.exec(file.path)?.[1];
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
