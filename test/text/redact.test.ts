import assert from 'node:assert/strict';
import fc from 'fast-check';
import { looksSecret, redactFile, redactSecrets } from '../../server/src/text/redact';

// Put together here, so that no scanner takes this file for a leak.
const filler = 'a1B2'.repeat(12);
const tokens = [
  ...['ghp_', 'github_pat_', 'glpat-', 'xoxb-', 'sk_live_', 'sk-ant-', 'sk-proj-', 'AIza', 'npm_', 'hf_'].map(
    (start) => start + filler,
  ),
  `AKIA${'A1'.repeat(8)}`,
  `eyJ${filler}.eyJ${filler}.${filler}`,
  ['-----BEGIN RSA PRIVATE', `KEY-----\n${filler}\n-----END RSA PRIVATE`, 'KEY-----'].join(' '),
];

describe('redaction', () => {
  it('knows tokens by their form', () => {
    for (const token of tokens) {
      assert.equal(redactSecrets(`use ${token} here`), 'use [redacted] here');
      assert.equal(redactSecrets(`use \x1b[31m${token}\x1b[0m here`), 'use [redacted] here');
      assert.ok(looksSecret(token), token);
    }
  });

  it('knows values by their place', () => {
    for (const text of [
      'postgres://app:hunter2@db/shop',
      'const dbPassword: string = "hunter2"',
      "{ apiKey: 'hunter2' }",
      '{\\"client_secret\\": \\"hunter2\\"}',
      "process.env.JWT_SECRET || 'hunter2'",
      'export DB_PASS=hunter2',
      "app.use(basicAuth('admin', 'hunter2'))",
      'requests.get(url, auth=(user, "hunter2"))',
      'smtp.login("shop", "hunter2")',
      'mysql --password=hunter2 shop',
      '  password: hunter2',
      'deploy --auth-token hunter2 --fast',
      'mysql --password "hunter2" shop',
      "CREATE USER app WITH PASSWORD 'hunter2';",
      "CREATE USER app IDENTIFIED BY 'hunter2';",
      "(id int, api_key varchar(40) NOT NULL DEFAULT 'hunter2')",
      '/hook?token=hunter2&a=b',
    ]) {
      assert.equal(redactSecrets(text), text.replace('hunter2', '[redacted]'));
    }
    assert.equal(redactSecrets(`Authorization: Bearer ${filler}`), 'Authorization: Bearer [redacted]');
  });

  it('leaves code, routes and labels', () => {
    for (const text of [
      'login(password: string, token: Uint8Array): Promise<Token>',
      'token = request.headers.token',
      "resetPassword: '/auth/reset-password'",
      "refreshToken: 'refresh_token'",
      "password: 'Enter your password'",
      'postgres://app:${PASSWORD}@db',
      'http://localhost:3000/@me',
      'task-runner-configuration-file',
      'pass --token before the name, or --token $TOKEN',
      "(token text, state text DEFAULT 'open')",
    ]) {
      assert.equal(redactSecrets(text), text);
    }
  });

  it('judges a literal by its name', () => {
    assert.ok(looksSecret('hunter2', 'ADMIN_PASSWORD'));
    assert.ok(!looksSecret('hunter2', 'passwordField'));
    assert.ok(!looksSecret('/v1/auth/token', 'token'));
  });

  it('gets through long and repetitive text', () => {
    for (const unit of ['a', 'password="', 'eyJ-', '://a:', 'token=', 'secret: ', ' --token', 'token a ']) {
      const text = unit.repeat(20_000);
      assert.ok(redactSecrets(`${text} ${tokens[0]}`).endsWith('[redacted]'));
    }
  });
});

describe('redaction by what a value goes with', () => {
  const inCode = [
    'login(os.getenv("DB_PASSWORD", "SECRET"))',
    "os.environ.get('API_TOKEN', default='SECRET')",
    'key = os.environ.get("SIGNING_KEY") or "SECRET"',
    'db_password = os.getenv("DB_PW", "SECRET")',
    'ENV.fetch("API_TOKEN") { "SECRET" }',
    'smtp_password: str = Field(default="SECRET", description="How we sign in")',
    'api_key: SecretStr = SecretStr("SECRET")',
    "JWT_SECRET: z.string().min(8).default('SECRET'),",
    'SECRET_KEY = b"SECRET"',
    "API_TOKEN = r'SECRET'",
    'CLIENT_SECRET = """\n  SECRET\n"""',
    'SECRET_KEY = (\n    "SECRET"\n)',
    "const apiToken =\n  'SECRET';",
    "const password = isTest ? 'SECRET' : read();",
    "export const DB_PASSWORD_PROD = 'SECRET';",
    "const apiKeyV2 = 'SECRET';",
    'const API_KEY: &str = "SECRET";',
    "request.setHeader('X-Api-Key', 'SECRET');",
    'source.setPassword("SECRET");',
    '- name: DB_PASSWORD\n  value: "SECRET"',
    '- value: SECRET\n  name: DB_PASSWORD',
    '{ "name": "DB_PASSWORD", "value": "SECRET" }',
    'password: >-\n  SECRET\nuser: shop',
    'password: ${DB_PW:-SECRET}',
    'run --with "${DB_PASSWORD:-SECRET}"',
    '<password>SECRET</password>',
    '<password><![CDATA[SECRET]]></password>',
    '<add key="ApiKey" value="SECRET"/>',
    '<key>Password</key>\n<string>SECRET</string>',
    'variable "db_password" {\n  type    = string\n  default = "SECRET"\n}',
  ];
  for (const form of inCode) {
    it(JSON.stringify(form), () => {
      assert.equal(redactSecrets(form.replace(/\bSECRET\b/, 'plainword')), form.replace(/\bSECRET\b/, '[redacted]'));
    });
  }

  it('takes an unquoted word for a value in a data file, and for a type in code', () => {
    for (const form of [
      'password:   SECRET # ours',
      'password:\n  SECRET',
      'password: &pw SECRET',
      'db.password = SECRET',
    ]) {
      const text = form.replace('SECRET', 'plainword');
      assert.equal(redactFile('deploy/app.yaml', text), form.replace('SECRET', '[redacted]'));
      assert.equal(redactFile('src/app.ts', text), text);
    }
    const settings = 'id-token: write\npassword:\n  type: string\nsecretName: shop-tls\n';
    assert.equal(redactFile('ci.yml', settings), settings);
  });

  it('asks more of a value whose name only may be a secret', () => {
    for (const form of ["STRIPE_KEY = 'X'", "TOKEN_FOR_BILLING = 'X'", "API_KEYS = ['X']", "['x-api-key', 'X']"]) {
      assert.equal(redactSecrets(form.replace("'X'", "'q7wd9kfz3m'")), form.replace("'X'", "'[redacted]'"));
      assert.equal(redactSecrets(form.replace("'X'", "'orders'")), form.replace("'X'", "'orders'"));
    }
  });

  it('leaves what the map is made of', () => {
    for (const text of [
      "const token = await db.select().from('sessions');",
      "const token = await fetch('api/login');",
      "pick(user, 'password', 'email')",
      "table.renameColumn('password', 'digest')",
      "url = '/check?token=' + token + '&kind=mail'",
      'if not token:\n    mode = "strict"',
      '<Input password={value} label="account" />',
      "password: z.string().min(8, 'short')",
      "const tokenType = 'bearer', tokenizer = 'words';",
      "const getToken = () => read('session');",
      '<Link to="/forgot-password">Help</Link>',
    ]) {
      assert.equal(redactSecrets(text), text);
    }
  });

  it('keeps every line, and has nothing left to do the second time', () => {
    const piece = fc.constantFrom(
      ...inCode.map((it) => it.replace(/\bSECRET\b/, 'q7wd9kfz3m')),
      'token',
      '"',
      '(',
      ': |',
    );
    const property = fc.property(fc.array(piece), (pieces) => {
      const text = pieces.join('\n');
      const clean = redactSecrets(text);
      assert.equal(clean.split('\n').length, text.split('\n').length);
      assert.equal(redactSecrets(clean), clean);
    });
    fc.assert(property, { seed: 1 });
  });
});
