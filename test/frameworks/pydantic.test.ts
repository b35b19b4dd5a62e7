import assert from 'node:assert/strict';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';

describe("a validator of Pydantic's", () => {
  const box = useSandbox();

  it('is run by the routes that take its model, and by whatever makes one', async () => {
    const { callers } = await questionsAbout(box, {
      'requirements.txt': 'fastapi',
      'main.py': `
        from fastapi import FastAPI
        from pydantic import BaseModel, field_validator

        app = FastAPI()

        class Named(BaseModel):
            name: str

            @field_validator("name")
            @classmethod
            def trim(cls, name):
                return name.strip()

        class Bed(Named):
            size: int

        @app.post("/beds")
        def plant(beds: list[Bed]):
            return describe(beds[0])

        def describe(bed: Bed):
            return bed.name

        def seed(saved):
            first = Bed(name="north", size=1)
            return [first, Bed.model_validate(saved)]
      `,
    });
    assert.deepEqual(await callers('Named.trim'), ['main.py:18?', 'main.py:25?', 'main.py:26?']);
  });
});
