import { NAMED_KINDS } from '../model/node-kinds';
import { REVIEW_RULES, SEVERITIES } from '../model/review';

/** The part of JSON Schema that describes `ai-context.yaml`. One description both checks the file and is shipped. */
export type Shape = { description?: string } & (
  | {
      type: 'string' | ['string', 'number', 'boolean'];
      enum?: string[];
      pattern?: string;
      patternErrorMessage?: string;
    }
  | { type: 'boolean' }
  | { type: 'integer'; minimum: number; maximum: number; default: number }
  | { type: 'array'; items: Shape }
  | { type: 'object'; properties?: Record<string, Shape>; required?: string[]; additionalProperties: Shape | false }
);

export const DEFAULT_TOKEN_BUDGET = 8000;

const text = (description: string): Shape => ({ type: 'string', description });
const texts = (description: string): Shape => ({ type: 'array', description, items: { type: 'string' } });
const section = (description: string, properties: Record<string, Shape>, required?: string[]): Shape => ({
  type: 'object',
  description,
  properties,
  ...(required && { required }),
  additionalProperties: false,
});

const ruleValue = (description: string): Shape => ({
  type: 'string',
  description: `${description} \`$1\` stands for the first argument, and \`$1.url\` for a field of it.`,
  pattern: '^(?!.*\\$0)',
  patternErrorMessage: 'Arguments count from $1.',
});
const handler: Shape = {
  type: 'string',
  description: 'The argument that does the work, such as `$2`. Leave it out where the call is a decorator.',
  pattern: '^\\$[1-9A-Za-z_]\\w*(\\.[\\w$]+)*$',
  patternErrorMessage: 'Name an argument, such as $2 or $1.handler.',
};
const entryKind: Shape = { type: 'string', description: 'The kind of entry.', enum: NAMED_KINDS };

const RULE = section(
  'What one function or method means.',
  {
    call: {
      type: 'string',
      description: 'A function or method of the project, as `path#Name` or `Name`, or of a package, as `package#name`.',
      pattern: '^([^#]+#)?[^#\\s/()]+(\\(\\))?$',
      patternErrorMessage: 'Write path#name, package#name or a name.',
    },
    route: section(
      'It declares a route.',
      { method: ruleValue('Default: any method.'), path: ruleValue('The full path.'), handler },
      ['path'],
    ),
    request: section('It sends an HTTP request.', { method: ruleValue('Default: GET.'), path: ruleValue('The URL.') }, [
      'path',
    ]),
    handles: section(
      'It registers a handler.',
      { kind: entryKind, name: ruleValue("Default: the handler's name."), handler },
      ['kind'],
    ),
    sends: section('It enqueues a job or emits an event.', { kind: entryKind, name: ruleValue('Its name.') }, [
      'kind',
      'name',
    ]),
    reads: ruleValue('The table that it reads.'),
    writes: ruleValue('The table that it writes.'),
    guard: { type: 'boolean', description: 'It can turn a caller away for who they are.' },
  },
  ['call'],
);

export const CONFIG_SHAPE: Shape = section('Optional settings of AI Context Engine, in the root of a project.', {
  project: section('What agents are told about the project.', {
    name: text("The project's name. Default: the name of its folder."),
    commands: section('How to work with the project. Each is detected when absent, and none is ever run.', {
      run: text('Starts the project.'),
      test: text('Runs its tests.'),
      build: text('Builds it.'),
      lint: text('Lints it.'),
    }),
    key_paths: {
      type: 'object',
      description: 'Paths worth knowing, by name.',
      additionalProperties: { type: 'string' },
    },
    off_limits: texts('What agents must not change, in gitignore syntax.'),
    conventions: texts('Rules of the project, a sentence each.'),
    token_budget: {
      type: 'integer',
      description: 'The size of a briefing, in tokens.',
      minimum: 100,
      maximum: 1_000_000,
      default: DEFAULT_TOKEN_BUDGET,
    },
  }),
  repositories: {
    type: 'array',
    description: "The project's repositories. Default: its root and the git repositories one level down.",
    items: section(
      'One repository.',
      {
        id: {
          type: 'string',
          description: "Its name in results and records. Default: its folder's name, or `root` for the project's root.",
          pattern: '^[^\\s:#/\\\\]+$',
          patternErrorMessage: 'Use a name without spaces, colons, slashes or #.',
        },
        path: text("Its folder, relative to this file. It may lie outside the project's root."),
        type: text('What it is, such as frontend, backend or shared.'),
        branch_policy: { type: 'string', description: '`dev-only` warns on any branch but `dev`.', enum: ['dev-only'] },
      },
      ['path'],
    ),
  },
  exclude: texts('What is never opened, in gitignore syntax and any letter case.'),
  documents: texts('Markdown to check for dead references besides the instruction files, in gitignore syntax.'),
  practices: section(
    "By topic, a file of the project's that replaces the built-in guidance.",
    Object.fromEntries(
      ['architecture', 'api', 'auth', 'security', 'testing', 'observability', 'data'].map((topic) => [
        topic,
        text(`The file on ${topic}.`),
      ]),
    ),
  ),
  env: {
    type: 'object',
    description: 'Values of environment variables for static analysis. Env files are never opened.',
    additionalProperties: { type: ['string', 'number', 'boolean'] },
  },
  rules: {
    type: 'array',
    description: "The project's own ways to declare routes, jobs, queries and guards.",
    items: RULE,
  },
  review: section('What `review` reports.', {
    rules: section(
      'The severity of all findings of a rule, or `off`.',
      Object.fromEntries(
        Object.entries(REVIEW_RULES).map(([rule, description]) => [
          rule,
          { type: 'string', description, enum: [...SEVERITIES, 'off'] },
        ]),
      ),
    ),
    on_stop: { type: 'boolean', description: 'Whether an agent that is about to stop is told the errors of its work.' },
    accept: {
      type: 'array',
      description: 'Findings that are meant.',
      items: section(
        'One finding.',
        {
          rule: { type: 'string', description: 'Its rule.', enum: Object.keys(REVIEW_RULES) },
          subject: text('Its subject, as the report gives it.'),
          why: text('Why it is right.'),
        },
        ['rule', 'subject', 'why'],
      ),
    },
  }),
  analysis: section('What proposes knowledge.', {
    provider: {
      type: 'string',
      description: '`heuristic`, the default, works offline. `anthropic` opts in to sending code to that API.',
      enum: ['heuristic', 'anthropic'],
    },
    model: text("The provider's model. AI_CONTEXT_MODEL overrides it."),
  }),
  share_from: texts("Other projects' shared folders, whose records are read and never written."),
  share: {
    type: 'string',
    description: 'A folder inside the project for the records that the team commits.',
    pattern: '^(?![\\\\/~]|[A-Za-z]:|[.\\\\/]*$|(.*[\\\\/])?\\.(\\.|git)([\\\\/]|$))',
    patternErrorMessage: 'Name a folder inside the project, such as .ai-context.',
  },
});
