import assert from 'node:assert/strict';
import { applyEdits, type Edits, reviewable } from '../review/reviewing';
import { manifest } from '../tools/indexed';
import { commitAll, useSandbox } from '../tools/sandbox';

const fee = (name: string, cap = 900) => `export function ${name}(days: number, isMember: boolean) {
  const weeks = Math.ceil(days / 7);
  const discount = isMember ? 0.5 : 1;
  const charge = weeks * 150 * discount;
  return Math.min(charge, ${cap});
}
`;
const OTHER = 'export const currency = "EUR";\n';

describe('evidence that follows its code', () => {
  const box = useSandbox();

  async function claimOn(target: string, files: Record<string, string>) {
    const { engine, root } = await reviewable(box, files);
    const { id } = await engine.run('knowledge.add', { claim: 'Fees are capped.', evidence: [target] });
    const after = async (edits: Edits) => {
      applyEdits(root, edits);
      const { status, evidence, reason } = (await engine.run('knowledge.list', {})).items.find((it) => it.id === id);
      return { status, target: evidence[0].state === 'missing' ? undefined : evidence[0].target, reason };
    };
    return { engine, root, id, after };
  }

  it('goes through a move, a rename and an edit at once', async () => {
    const { after } = await claimOn('lateFee', { 'fees.ts': OTHER + fee('lateFee') });
    const { status, target } = await after({ 'fees.ts': OTHER, 'charges.ts': fee('overdueCharge', 1200) });
    assert.deepEqual([status, target], ['STALE', 'charges.ts#overdueCharge']);
  });

  it('goes on from where it was last seen, however much it has changed', async () => {
    const { after } = await claimOn('lateFee', { 'fees.ts': OTHER + fee('lateFee') });
    const rewritten =
      'export function charge(loan) {\n  const due = loan.dueAt;\n  return tariffOf(loan).since(due);\n}\n';
    await after({ 'fees.ts': OTHER + fee('charge') });
    await after({ 'fees.ts': OTHER + rewritten });
    assert.equal((await after({ 'fees.ts': OTHER, 'loans.ts': rewritten })).target, 'loans.ts#charge');
  });

  it('does not take a look-alike that was there before, or that is written later', async () => {
    const { after } = await claimOn('lateFee', { 'fees.ts': OTHER + fee('lateFee'), 'old.ts': fee('damageFee', 500) });
    assert.equal((await after({ 'fees.ts': OTHER })).target, undefined);
    assert.equal((await after({ 'fees.ts': OTHER + fee('storageFee', 100) })).target, undefined);
  });

  it('does not take a look-alike that was written after the claim, and lived beside its code', async () => {
    const { after, root } = await claimOn('lateFee', { 'fees.ts': fee('lateFee') });
    await after({ 'fees.ts': fee('lateFee') + fee('damageFee', 500) });
    commitAll(root);
    applyEdits(root, { 'fees.ts': fee('damageFee', 500) });
    commitAll(root);
    assert.equal((await after({})).target, undefined);
  });

  it('does not take a new function that is just as like a sibling', async () => {
    const { after } = await claimOn('lateFee', { 'fees.ts': fee('lateFee') + fee('damageFee', 500) });
    assert.equal((await after({ 'fees.ts': fee('damageFee', 500) + fee('deposit', 100) })).target, undefined);
  });

  it('does not take a later method of its name in another class', async () => {
    const hashed = (owner: string, field: string) =>
      `class ${owner}:\n    def __hash__(self) -> int:\n        return hash((self.key, self.kind, self.${field}))\n`;
    const { after } = await claimOn('Loan.__hash__', { 'loan.py': hashed('Loan', 'book'), 'other.ts': OTHER });
    await after({ 'loan.py': null });
    assert.equal((await after({ 'shelf.py': hashed('Shelf', 'room') })).target, undefined);
  });

  it("does not take a new plugin's method for that of a plugin which is gone", async () => {
    const plugin = (name: string) => `
      export class ${name}Login {
        async profile(token: string) {
          const response = await fetch(this.profileUrl, { headers: { authorization: token } });
          const body = await response.json();
          return { id: body.id, email: body.email, name: body.${name}Name };
        }
      }
    `;
    const { after } = await claimOn('OakLogin.profile', { 'oak.ts': plugin('Oak'), 'elm.ts': plugin('Elm') });
    assert.equal((await after({ 'oak.ts': null, 'ash.ts': plugin('Ash') })).target, undefined);
  });

  it('asks where two places fit equally', async () => {
    const { after } = await claimOn('lateFee', { 'fees.ts': OTHER + fee('lateFee') });
    const { target, reason } = await after({ 'fees.ts': OTHER, 'a.ts': fee('lateFee'), 'b.ts': fee('lateFee') });
    assert.equal(target, undefined);
    assert.match(reason, /one of a\.ts#lateFee, b\.ts#lateFee/);
  });

  it('keeps a whole range that lines were put into', async () => {
    const { after, engine, id } = await claimOn('fees.ts:2-4', { 'fees.ts': fee('lateFee') });
    assert.equal(
      (await after({ 'fees.ts': ['  const discount', '  log(weeks);\n  const discount'] })).target,
      'fees.ts:2-5',
    );
    const [difference] = (await engine.run('knowledge.diff', { id })).items;
    assert.equal(difference.after.replace('  log(weeks);\n', ''), difference.before);
  });

  it("shows a shared record's code as it was checked, not as its commit has it", async () => {
    const { engine, root } = await reviewable(box, {
      'fees.ts': fee('lateFee', 1),
      'ai-context.yaml': 'share: .team\n',
    });
    applyEdits(root, { 'fees.ts': fee('lateFee', 2) });
    const { id } = await engine.run('knowledge.add', { claim: 'Fees are capped.', evidence: ['lateFee'] });
    commitAll(root);
    applyEdits(root, { 'fees.ts': fee('lateFee', 3) });
    assert.match((await engine.run('knowledge.diff', { id })).items[0].before, /charge, 2\)/);
  });

  it('does not call code gone that is only excluded', async () => {
    const { after } = await claimOn('lateFee', { 'fees.ts': fee('lateFee'), 'other.ts': OTHER });
    assert.equal((await after({ 'ai-context.yaml': 'exclude: [fees.ts]\n' })).status, 'ACTIVE');
  });

  it("notices a variable's new default", async () => {
    const { after } = await claimOn('env:FEE_CAP', { 'cap.ts': 'export const cap = process.env.FEE_CAP ?? 900;\n' });
    assert.equal((await after({ 'cap.ts': ['export', '\n\nexport'] })).status, 'ACTIVE');
    assert.equal((await after({ 'cap.ts': ['900', '1200'] })).status, 'STALE');
  });

  it('notices the guard that a route has lost outside its handler', async () => {
    const { after } = await claimOn('GET /api/fees', {
      'package.json': manifest('next'),
      'app/api/fees/route.ts': 'export const GET = () => Response.json([]);\n',
      'middleware.ts': `
        export function middleware(request) {
          if (!request.cookies.get('session')) return new Response('', { status: 401 });
        }

        export const config = { matcher: '/api/:path*' };
      `,
    });
    assert.match((await after({ 'middleware.ts': ['/api/', '/admin/'] })).reason, /lost its guard/);
  });
});
