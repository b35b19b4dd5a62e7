import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';

describe('the readers of an environment variable', () => {
  const box = useSandbox();

  it('include a schema, a constant key and a helper of any name', async () => {
    const { callers } = await questionsAbout(box, {
      'package.json': manifest('zod'),
      'settings.ts': `
        import { z } from 'zod';

        export const checked = z
          .object({
            SOIL: z.string(),
            RAIN: z.string(),
          })
          .parse(process.env);

        const KEY = 'RAIN';
        export const byKey = () => process.env[KEY];
        const need = (name) => process.env[name];
        export const byHelper = () => need('RAIN');
      `,
    });
    assert.deepEqual(await callers('env:RAIN'), ['settings.ts:11', 'settings.ts:13', 'settings.ts:6']);
  });

  it('include a test for its presence, and the libraries that know its name', async () => {
    const { callers } = await questionsAbout(box, {
      'settings.py': `
        import os
        import dj_database_url
        import environ

        env = environ.Env(RAIN=(bool, False))
        is_wet = "RAIN" in os.environ
        main = env.db()
        copy = dj_database_url.config()
        other = env.db("OTHER_URL")
      `,
      'settings.js': `
        const convict = require('convict');

        exports.config = convict({ weather: { rain: { default: false, env: 'RAIN' } } });
        exports.isWet = 'RAIN' in process.env;
      `,
    });
    assert.deepEqual(await callers('env:RAIN'), ['settings.js:3', 'settings.js:4', 'settings.py:5', 'settings.py:6']);
    assert.deepEqual(await callers('env:DATABASE_URL'), ['settings.py:7', 'settings.py:8']);
  });

  it("include the fields of Pydantic's settings, and the code that reads those", async () => {
    const { callers } = await questionsAbout(box, {
      'settings.py': `
        import os
        from pydantic import Field
        from pydantic_settings import BaseSettings, SettingsConfigDict

        class Settings(BaseSettings):
            model_config = SettingsConfigDict(env_prefix="garden_")
            rain: int = 3
            soil: str = Field(alias="GROUND")

        settings = Settings()

        def need(name):
            return os.environ[name]
      `,
      'water.py': `
        from settings import need, settings

        def water():
            return settings.rain > 2 and need("GROUND")
      `,
    });
    assert.deepEqual(await callers('env:GARDEN_RAIN'), ['settings.py:7', 'water.py:4']);
    assert.deepEqual(await callers('env:GROUND'), ['settings.py:8', 'water.py:4']);
  });
});
