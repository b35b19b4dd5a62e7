import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { type Reviewable, reviewable } from './reviewing';

const APPLICATION = {
  'package.json': manifest('ioredis', 'next'),
  'app/loans/[id]/page.jsx': 'export default function Loan() {}',
  'app/fines/[id]/page.jsx': 'export default function Fine() {}',
  'server/remind.js': `
    export const reminder = (origin, loan) => ({ link: \`\${origin}/loans/\${loan.id}?from=mail\`, tier: 'gold' });
  `,
  'server/queries/overdue.sql': 'SELECT 1;',
  'server/queries/late.sql': 'SELECT 2;',
  'server/flags.json': '{ "self-checkout": true }',
  'server/sign-in.js': `
    export async function signIn(res, redis, reader) {
      res.cookie('desk_ticket', reader.ticket);
      res.set('X-Loan-Count', reader.loans);
      await redis.set(\`shelf:\${reader.id}\`, 1);
      await redis.set('opening-hours', '9-17');
      return { state: 'on_hold' };
    }
  `,
  'server/renew.js': `
    export async function renew(req, redis, flags) {
      const ticket = req.cookies.desk_ticket;
      const shelf = await redis.get(\`shelf:\${ticket}\`);
      const query = readFileSync(join(folder, 'overdue.sql'));
      return flags.isEnabled('self-checkout') && [shelf, query];
    }
  `,
  'server/hours.py': `
    def hours(cache):
        return cache.get("opening-hours")
  `,
  'web/save.jsx': `
    export function Save({ loans }) {
      localStorage.setItem('draft', loans);
      localStorage.setItem('theme', 'dark');
      useQuery({ queryKey: ['loans'] });
      return <div id="loan-chart" className="text-small" />;
    }
  `,
  'web/load.jsx': `
    export function Load({ client, response, loan }) {
      const draft = localStorage.getItem('draft');
      client.invalidateQueries({ queryKey: ['loans'] });
      document.querySelector('#loan-chart');
      response.headers.get('x-loan-count');
      if (loan.tier === 'gold') return null;
      return loan.state === 'on_hold' && <p className="text-small">{draft}</p>;
    }
  `,
};

describe('a text that only one of its sides changes', () => {
  const box = useSandbox();
  let project: Reviewable;
  beforeEach(async () => (project = await reviewable(box, APPLICATION)));

  const spotsAfter = async (edits) => {
    project.change(edits);
    const { blindSpots } = await project.engine.run('review', {});
    return blindSpots.map(({ name, path }) => `${name} @ ${path}`);
  };

  it('is a warning where both sides use one kind of store', async () => {
    const cases = [
      ['server/sign-in.js', 'desk_ticket', 'server/renew.js'],
      ['server/sign-in.js', 'X-Loan-Count', 'web/load.jsx'],
      ['server/renew.js', 'shelf:', 'server/sign-in.js'],
      ['server/hours.py', 'opening-hours', 'server/sign-in.js'],
      ['web/save.jsx', 'loan-chart', 'web/load.jsx'],
    ];
    for (const [edited, text, other] of cases) {
      assert.deepEqual(await project.findings({ [edited]: [text, `x-new-${text}`] }), [
        `warning broken-reference ${text} @ ${other}`,
      ]);
    }
    assert.deepEqual(await project.findings({ 'web/save.jsx': ["'draft'", "'sketch'", "'loans'", "'lent'"] }), [
      'warning broken-reference draft @ web/load.jsx',
      'warning broken-reference loans @ web/load.jsx',
    ]);
  });

  it('is a blind spot where only the spelling ties them', async () => {
    assert.deepEqual(await spotsAfter({ 'server/sign-in.js': ['on_hold', 'reserved'] }), ['on_hold @ web/load.jsx']);
    assert.deepEqual(await spotsAfter({ 'server/remind.js': ['gold', 'best'] }), ['gold @ web/load.jsx']);
    assert.deepEqual(await spotsAfter({ 'server/renew.js': ['self-checkout', 'kiosk'] }), [
      'self-checkout @ server/flags.json',
    ]);
  });

  it('is nothing where both change, where neither asks, or where a line turns to another key', async () => {
    const renamed = ["'draft'", "'sketch'"];
    for (const edits of [
      { 'web/save.jsx': renamed, 'web/load.jsx': renamed },
      { 'web/save.jsx': ['text-small', 'text-large'] },
      { 'web/load.jsx': ["'draft'", "'theme'"] },
      { 'server/sign-in.js': ['X-Loan-Count', 'x-loan-count'] },
    ]) {
      assert.deepEqual(await project.findings(edits), []);
      assert.deepEqual(await spotsAfter(edits), []);
    }
  });

  it('names a path that nothing serves', async () => {
    assert.deepEqual(await project.findings({ 'server/remind.js': ['/loans/', '/lent/'] }), [
      'warning broken-request /lent/{?} @ server/remind.js',
    ]);
    assert.deepEqual(await project.findings({ 'server/remind.js': ['/loans/', '/fines/'] }), []);
    assert.deepEqual(await project.findings({ 'server/remind.js': ['=mail', '=post'] }), []);
  });

  it('names a file that is not there', async () => {
    assert.deepEqual(await project.findings({ 'server/renew.js': ['overdue.sql', 'due.sql'] }), [
      'warning broken-reference due.sql @ server/renew.js',
    ]);
    assert.deepEqual(await project.findings({ 'server/renew.js': ['overdue.sql', 'late.sql'] }), []);
  });
});
