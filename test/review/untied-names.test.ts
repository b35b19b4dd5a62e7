import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { type Edits, reviewable } from './reviewing';

type Case = [name: string, edits: Edits, finding: string];

const FASTAPI = {
  'requirements.txt': 'fastapi\nsqlalchemy',
  'farm/base.py': 'from sqlalchemy.orm import declarative_base\n\nBase = declarative_base()',
  'farm/hive.py': `
    from sqlalchemy import Column, Integer
    from sqlalchemy.orm import relationship
    from farm.base import Base

    class Hive(Base):
        __tablename__ = "hives"
        id = Column(Integer, primary_key=True)
        frames = relationship("Frame", back_populates="hive")
  `,
  'farm/frame.py': `
    from sqlalchemy import Column, ForeignKey, Integer
    from sqlalchemy.orm import relationship
    from farm.base import Base

    class Frame(Base):
        __tablename__ = "combs"
        id = Column(Integer, primary_key=True)
        hive_id = Column(ForeignKey("hives.id"))
        hive = relationship("Hive", back_populates="frames")
  `,
  'farm/api.py': `
    from fastapi import FastAPI
    from pydantic import BaseModel, Field

    app = FastAPI()

    class Yield(BaseModel):
        jars: int

    async def weigh():
        return 4

    @app.get("/yield", response_model=Yield)
    async def harvest():
        return {"jars": await weigh()}
  `,
  'web/yield.js': "export const jars = async () => (await (await fetch('/yield')).json()).jars;",
};
const OF_FASTAPI: Case[] = [
  [
    "a relation's counterpart",
    { 'farm/hive.py': ['frames =', 'combs ='] },
    'error broken-reference frames @ farm/frame.py',
  ],
  ["a foreign key's table", { 'farm/hive.py': ['"hives"', '"boxes"'] }, 'error dropped-column hives @ farm/frame.py'],
  ['a quoted model', { 'farm/hive.py': ['class Hive', 'class Box'] }, 'error broken-reference Hive @ farm/frame.py'],
  ['a coroutine', { 'farm/api.py': ['async def weigh', 'def weigh'] }, 'error broken-reference weigh @ farm/api.py'],
  [
    'a field under an alias',
    { 'farm/api.py': ['jars: int', 'jars: int = Field(serialization_alias="pots")'] },
    'error removed-field jars @ web/yield.js',
  ],
  [
    'an excluded field',
    { 'farm/api.py': ['=Yield', '=Yield, response_model_exclude={"jars"}'] },
    'error removed-field jars @ web/yield.js',
  ],
];

const SVELTEKIT = {
  'package.json': manifest('@sveltejs/kit'),
  'src/routes/+layout.server.ts': 'export const load = () => ({ season: "spring" });',
  'src/routes/hives/+page.server.ts': `
    export const load = () => ({ hives: [{ id: 1, queen: true }] });

    export const actions = {
      async feed({ request }) {
        const data = await request.formData();
        console.log(data.get('syrup'));
      },
    };
  `,
  'src/routes/hives/+page.svelte': `
    <script>
      let { data } = $props();
    </script>

    {data.season}
    {#each data.hives as hive}{hive.queen}{/each}
    <form method="POST" action="?/feed"><input name="syrup" /></form>
  `,
};
const PAGE = 'src/routes/hives/+page.svelte';
const OF_SVELTEKIT: Case[] = [
  ["a layout's field", { 'src/routes/+layout.server.ts': ['season', 'time'] }, `error removed-field season @ ${PAGE}`],
  [
    "a row's field",
    { 'src/routes/hives/+page.server.ts': [', queen: true', ''] },
    `warning removed-field queen @ ${PAGE}`,
  ],
  ["a form's field", { [PAGE]: ['syrup', 'sugar'] }, `warning missing-input syrup @ ${PAGE}`],
];

const NEXT = {
  'package.json': manifest('next', 'react'),
  'app/actions.ts': `
    'use server';

    export async function feed() {}
  `,
  'app/page.tsx': `
    'use client';
    import { feed } from './actions';

    export default () => <button onClick={() => feed()} />;
  `,
};
const OF_NEXT: Case[] = [
  ['a directive', { 'app/actions.ts': ["'use server';", ''] }, 'warning broken-reference feed @ app/page.tsx'],
];

describe('a review of names that no import ties together', () => {
  const box = useSandbox();

  for (const [files, cases] of [
    [FASTAPI, OF_FASTAPI],
    [SVELTEKIT, OF_SVELTEKIT],
    [NEXT, OF_NEXT],
  ] as const)
    for (const [name, edits, finding] of cases)
      it(`finds the loss of ${name}`, async () =>
        assert.deepEqual(await (await reviewable(box, files)).findings(edits), [finding]));
});
