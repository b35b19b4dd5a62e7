import type { Guard } from '../../model/surface';
import { type Call, type ClassValue, is, plainText, type Tracer } from '../api';
import { decoratorCallsOf } from '../shared/functions';
import { addGap } from '../shared/gaps';
import { describeGuard } from '../shared/guards/describe';
import { isGuardingMiddlewareName } from '../shared/guards/guard-names';
import { guardsWritten } from '../shared/guards/layers';
import { addLikelyRoute } from './likely-route';

const CONTROLLER = /^(\w*Controller|controller|Route)$/;
const VERB = /^(?:http)?(Get|Post|Put|Patch|Delete|Del|All)$/;
const TAKES_MIDDLEWARE = /^(Use(Before)?|(Class)?Middlewares?)$/;
const ASKS_FOR_CALLER = /^(Security|UseAuth|\w*Scopes?|Roles?)$/;

/** `@RestController('/tags')` with `@Get('/:id')`, by decorators of the project's own or of a package that is not read. */
export function readDecoratedController({ file, facts, closure }: ClassValue, tracer: Tracer): void {
  const onClass = decoratorCallsOf(tracer, facts.decorators, closure);
  const controller = onClass.find(({ name = '' }) => CONTROLLER.test(name));
  if (!controller || isOfNest(controller)) return;
  for (const member of facts.members) {
    const onMethod = decoratorCallsOf(tracer, member.decorators, closure);
    const verb = onMethod.find(({ name = '' }) => VERB.test(name));
    if (!verb || member.symbol === undefined || isOfNest(verb)) continue;
    addGap(tracer, verb, { kind: 'route' });
    addLikelyRoute(tracer, verb, {
      methods: [verb.name?.replace(VERB, '$1') ?? ''],
      path: `${plainText(controller.at(0)) ?? ''}/${plainText(verb.at(0)) ?? ''}`,
      handler: file.idOf(member.symbol),
      guards: [...onClass, ...onMethod].flatMap((decorator) => guardsOf(decorator, tracer)),
    });
  }
}

function isOfNest({ result }: Call): boolean {
  return is(result, 'external') && result.package.startsWith('@nestjs/');
}

/** Such decorators only note what a registry does later, so their names are all there is to go by. */
function guardsOf(decorator: Call, tracer: Tracer): Guard[] {
  const { name = '', facts, frame } = decorator;
  if (TAKES_MIDDLEWARE.test(name)) return guardsWritten(tracer, facts.args, frame);
  const isGuard = ASKS_FOR_CALLER.test(name) || isGuardingMiddlewareName(name);
  return isGuard ? [describeGuard(name, decorator.callee, decorator)] : [];
}
