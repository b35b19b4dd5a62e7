import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { type Edits, reviewable } from './reviewing';

const APPLICATION = {
  'package.json': manifest('@nestjs/common'),
  'guards.ts': `
    import { CanActivate, ForbiddenException, mixin, Type, UnauthorizedException } from '@nestjs/common';
    import { memoize } from './vendor';

    export function RoleGuard(role: string): Type<CanActivate> {
      class Mixed implements CanActivate {
        canActivate(context) {
          const { user } = context.switchToHttp().getRequest();
          if (!user) throw new UnauthorizedException();
          return user.role === role;
        }
      }
      return mixin(Mixed);
    }

    export const TokenGuard: (kind: string) => Type<CanActivate> = memoize();

    export class EditorGuard {
      canActivate({ user, key }) {
        if (user.isBanned || !(user.isEditor || user.team === 'desk')) throw new ForbiddenException();
        if (key.password !== 'tR7xq-Lm29vKp4') throw new ForbiddenException();
        if (!user.isVerified) throw new ForbiddenException();
        return true;
      }
    }
  `,
  'posts.ts': `
    import { Controller, Delete, Get, Put, UseGuards } from '@nestjs/common';
    import { EditorGuard, RoleGuard, TokenGuard } from './guards';

    @Controller('posts')
    export class Posts {
      @Get()
      @UseGuards(TokenGuard('jwt'))
      list() {}

      @Put()
      @UseGuards(EditorGuard)
      edit() {}

      @Delete()
      @UseGuards(RoleGuard('admin'))
      clear() {}
    }
  `,
};

describe('what a review says of a lost guard', () => {
  const box = useSandbox();
  const errorsAfter = async (edits: Edits) => {
    const { engine, change } = await reviewable(box, APPLICATION);
    change(edits);
    const { items } = await engine.run('review', {});
    return items.filter(({ severity }) => severity === 'error').map(({ message }) => message);
  };

  it('names a guard by the factory that makes its class', async () => {
    assert.deepEqual(await errorsAfter({ 'posts.ts': ["'admin'", "'reader'"] }), [
      'DELETE /posts has lost RoleGuard(admin), and has RoleGuard(reader) instead.',
    ]);
  });

  it('names a guard as it is written, where only its type is known', async () => {
    const [message] = await errorsAfter({ 'posts.ts': ["@UseGuards(TokenGuard('jwt'))", ''] });
    assert.match(message, /^GET \/posts has lost TokenGuard\b/);
  });

  it('quotes the part of a test that is gone', async () => {
    assert.deepEqual(await errorsAfter({ 'guards.ts': [" || !(user.isEditor || user.team === 'desk')", ''] }), [
      "PUT /posts has lost the check (!(user.isEditor || user.team == 'desk')) in EditorGuard.",
    ]);
  });

  it('does not count the verdict that a guard still returns', async () => {
    assert.deepEqual(await errorsAfter({ 'guards.ts': ['if (!user) throw new UnauthorizedException();', ''] }), [
      'DELETE /posts has lost the check (!user) in RoleGuard.',
    ]);
  });

  it('quotes no secret', async () => {
    const check = "if (key.password !== 'tR7xq-Lm29vKp4') throw new ForbiddenException();";
    const [message] = await errorsAfter({ 'guards.ts': [check, ''] });
    assert.match(message, /the check \(key\.password != .*\) in EditorGuard/);
    assert.doesNotMatch(message, /tR7xq/);
  });
});
