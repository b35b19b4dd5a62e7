import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

describe('a key of metadata', () => {
  const box = useSandbox();

  it('must be the same in the decorator and in the guard', async () => {
    const { findings } = await reviewable(box, {
      'package.json': manifest('@nestjs/common'),
      'roles.ts': `
        import { SetMetadata } from '@nestjs/common';

        export const Roles = (...roles) => SetMetadata('roles', roles);
      `,
      'guard.ts': `
        export const rolesOf = (reflector, context) => reflector.get<string[]>('roles', context.getHandler());
      `,
    });
    const renamed = ["'roles'", "'ranks'"];
    assert.deepEqual(await findings({ 'roles.ts': renamed }), ['warning broken-reference roles @ guard.ts']);
    assert.deepEqual(await findings({ 'guard.ts': renamed }), ['warning broken-reference roles @ roles.ts']);
    assert.deepEqual(await findings({ 'roles.ts': renamed, 'guard.ts': renamed }), []);
  });

  it('may be a constant', async () => {
    const { findings } = await reviewable(box, {
      'package.json': manifest('@nestjs/common'),
      'roles.ts': `
        export const ROLES = 'roles';
        export const Roles = (...roles) => SetMetadata(ROLES, roles);
      `,
      'guard.ts': `
        import { ROLES } from './roles';

        export const rolesOf = (reflector, context) => reflector.get(ROLES, context.getHandler());
      `,
    });
    assert.deepEqual(await findings({ 'roles.ts': ['(ROLES,', "('ranks',"] }), [
      'warning broken-reference ROLES @ guard.ts',
    ]);
  });
});
