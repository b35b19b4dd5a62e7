import assert from 'node:assert/strict';
import { questionsAbout } from '../../tools/questions';
import { useSandbox } from '../../tools/sandbox';

const WRITES = {
  'MongoClient().shop.orders.insert_one({})': 'orders',
  'MongoClient()["shop"]["orders"].delete_many({})': 'orders',
  'MongoClient().shop.get_collection("orders").update_one({}, {})': 'orders',
  'db["orders"].find_one_and_delete({})': 'orders',
  'create_client(url, key).table("pots").insert({}).execute()': 'pots',
  'db.copy_records_to_table("pots", records=[])': 'pots',
  'db.copy("COPY pots (id) FROM STDIN")': 'pots',
  'Session().delete_all([Kiln()])': 'kilns',
  'Session().merge_all([Kiln()])': 'kilns',
  'sweep.delay()': 'pots',
};
const MODULE = `
from celery import Celery, Task
from pymongo import MongoClient
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column
from supabase import create_client

class Base(DeclarativeBase): ...

class Kiln(Base):
    __tablename__ = "kilns"
    id: Mapped[int] = mapped_column(primary_key=True)

class Sweep(Task):
    name = "sweep"

    def run(self):
        Session().execute("DELETE FROM pots")

sweep = Celery().register_task(Sweep())
`;

describe("Python's drivers", () => {
  const box = useSandbox();
  const project = (code: string) =>
    questionsAbout(box, {
      'requirements.txt': 'celery\npymongo\nsqlalchemy\nsupabase\n',
      'schema.sql': 'CREATE TABLE pots (id int);',
      'shop.py': MODULE + code,
    });

  it('write the table that each spelling names', async () => {
    const statements = Object.keys(WRITES);
    const ask = await project(statements.map((it, at) => `def save${at}(db):\n    ${it}\n`).join('\n'));
    const found = {};
    for (const [at, statement] of statements.entries())
      found[statement] = (await ask.tablesReached(`save${at}`)).join().replace('write ', '');
    assert.deepEqual(found, WRITES);
  });

  it('leave a blind spot at a collection that is handed in', async () => {
    const { engine } = await project('def save(collection):\n    collection.insert_one({})\n');
    const { blindSpots } = await engine.run('trace', { target: 'save' });
    assert.match(blindSpots[0].message, /^The table that collection.insert_one uses is not known/);
  });
});
