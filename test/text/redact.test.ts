import assert from 'node:assert/strict';
import { looksSecret, redactSecrets } from '../../server/src/text/redact';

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
