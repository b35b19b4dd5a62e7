import { type Call, type ExternalValue, is, type Value } from '../../api';
import { option, plainTextsIn } from '../values';
import { goesOnWithoutUser } from './lenient';

/** Names that say by themselves that a caller can be turned away. They stand in where there is no body to read. */
const GUARD_NAME = new RegExp(
  [
    /^(fresh|staff|access|refresh)?(login|auth|jwt|token|roles?|permissions?|admin|member|superuser)(required|accepted)(mixin)?$/,
    /^userpassestest(mixin)?$|^is(authenticated|admin)|^django(model|object)permissions|^hasapikey$|^tokenhas/,
    /^(requires?|ensure|assert|mustbe)(auth|login|logged|signed|user|admin|role|permission|scope|session|apikey)/,
    /^(requires?|ensure|assert)\w*(owner|ownership|access)$/,
    /^(authenticated?|authorized?|protect|jwtverify|verifyjwt(inrequest)?|verify(bearer)?auth)$|^with(api|page)?auth(required)?$/,
    /^(bearer|basic|token|multi|django)auth$|authguard$|^oauth2\w*bearer$|^http(bearer|basic|digest)$|^apikey(header|query|cookie)$/,
  ]
    .map(({ source }) => source)
    .join('|'),
);
/** Names of tests and of loaders too, which only stand for a guard where they are put before a handler. */
const GUARDING_MIDDLEWARE =
  /^(is|has|check|verify|needs?)(permitted|allowed|loggedin|signedin|auth|permission|role|scope|access|admin|owner|token|jwt|apikey)/;
/** Packages whose middleware is a guard, whatever it is imported as. */
const GUARD_MODULE =
  /^(express-jwt|koa-jwt|hono\/(jwt|jwk|bearer-auth|basic-auth)|express-basic-auth|koa-basic-auth|express-oauth2-jwt-bearer|connect-ensure-login|next-auth\/middleware)$/;
/** These throw unless a webhook was signed with the shared key. */
const SIGNATURE_CHECK =
  /^stripe .*(constructEvent(Async)?|construct_event)$|^(svix|standardwebhooks) .*\.verify$|^@upstash\/qstash verifySignature|^@clerk\/\S+ verifyWebhook|^@polar-sh\/\S+ (Webhooks|validateEvent)/;
const ONLY_LOOKS = /^(load|attach|populate|set|inject|init|parse|extract|try|maybe|get|log|refresh)|loader|context/;
/** These refuse requests too, but not for who sent them. */
const OTHER_REFUSAL =
  /csrf|xsrf|cors|origin|rate.?limit|limiter|throttl|brute|captcha|optional|(?<!or|or_)error|maintenance|demo_?mode|(no|not|block)_?demo|(guests?|anonymous)_?(only|required)|(require|ensure)_?(anonymous|guest|logged_?out)|(valid|check|allow|trust)\w*host|hostname|ip_?(filter|allow|white|block|deny)/i;

export function isGuardName(name: string | undefined): boolean {
  return GUARD_NAME.test(plainLastName(name)) && !isOtherRefusal(name?.split('.').at(-1));
}

export function isGuardingMiddlewareName(name: string | undefined): boolean {
  return isGuardName(name) || GUARDING_MIDDLEWARE.test(plainLastName(name));
}

function plainLastName(name = ''): string {
  return name.replace(/.*\.|[_$]/g, '').toLowerCase();
}

/** Whether middleware has to do with who is calling, by its name, and does not say that it only looks. */
export function soundsLikeGuard(name: string): boolean {
  const concernsCaller = /auth(?!or(?!i))|permi|guard|protect|acl$|rbac|login|jwt|token/.test(plainLastName(name));
  return concernsCaller && !isOtherRefusal(name) && !ONLY_LOOKS.test(plainLastName(name));
}

export function isOtherRefusal(name: string | undefined): boolean {
  return OTHER_REFUSAL.test(name ?? '');
}

/** Whether a library's function, or what it made, is a guard that was not told to let everyone through. */
export function isLibraryGuard(value: ExternalValue, written: string | undefined): boolean {
  // Django's function of that name checks a password, and refuses nobody.
  const checksPassword = value.package === 'django' && written === 'authenticate';
  const isMiddleware =
    (GUARD_MODULE.test(value.module) && !/^(sign|decode|verify)/.test(value.path)) ||
    SIGNATURE_CHECK.test(`${value.package} ${value.path}`) ||
    (value.module === 'starlette.authentication' && value.path.startsWith('requires')) ||
    (value.package === 'fastapi_users' && value.path.endsWith('.current_user()'));
  return (
    !letsThrough(value) &&
    !checksPassword &&
    (isMiddleware || [value.name ?? value.parent?.name, written].some(isGuardName))
  );
}

/** Whether a library's guard was told to pass a stranger on. */
export function letsThrough({ call, package: library }: ExternalValue): boolean {
  const setting = (name: string): Value | undefined =>
    call && (call.argument(name) ?? option(call.evaluator, call.at(0), name));
  // These strategies of Passport pass a stranger on.
  const isLenientStrategy =
    library === 'passport' && plainTextsIn(call?.at(0)).some((it) => /^(anonymous|session)$/.test(it));
  if (library === 'passport' && call && goesOnWithoutUser(call)) return true;
  return (
    isLenientStrategy ||
    ['optional', 'passthrough', 'allow_anon'].some((it) => setting(it) === true) ||
    ['auto_error', 'credentialsRequired'].some((it) => setting(it) === false)
  );
}

/** WorkOS's `withAuth()` only reads the session, unless it is told to insist. */
export function onlyReadsSession(call: Call): boolean {
  const isWorkOs = is(call.callee, 'external') && call.callee.package.startsWith('@workos-inc/');
  return isWorkOs && call.name === 'withAuth' && option(call.evaluator, call.at(0), 'ensureSignedIn') !== true;
}

/** The libraries' several names for "is signed in". */
export function onlyAsksForSignIn(name: string): boolean {
  return /^(login_required|LoginRequired(Mixin|Middleware)|IsAuthenticated)$/.test(name);
}

/** Middleware that by its name parses, logs, limits or serves. */
export function isHarmlessMiddleware(name: string): boolean {
  const does =
    /json|urlencoded|raw|text|pars|body|cookie|helmet|compress|log|morgan|pino|static|favicon|upload|multer|cache|etag|timeout|valid|header|sentry|trac|metric|i18n|override|slash|^(AllowAny|flash|(express)?session|passport\.(initialize|session))$/i;
  return isOtherRefusal(name) || does.test(name);
}

/** REST framework's `IsAuthenticatedOrReadOnly`, and its kin. */
export function letsAnyoneRead({ name }: { name: string }): boolean {
  return /(Or(Anon)?|\| \w*)ReadOnly$/.test(name);
}
