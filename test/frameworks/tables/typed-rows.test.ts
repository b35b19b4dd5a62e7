import assert from 'node:assert/strict';
import { manifest } from '../../tools/indexed';
import { questionsAbout } from '../../tools/questions';
import { useSandbox } from '../../tools/sandbox';

describe('a row or a model that is known only by its type', () => {
  const box = useSandbox();

  it('is a document of the model that Mongoose was given the type for, or that it is named after', async () => {
    const { engine, tablesReached } = await questionsAbout(box, {
      'package.json': manifest('express', 'mongoose'),
      'app.ts': `
        import express from 'express';
        import { Document, HydratedDocument, model, Schema } from 'mongoose';

        interface Vessel extends Document {
          name: string;
        }
        interface Cover {
          name: string;
        }
        interface IKiln extends Document {
          name: string;
        }

        model<Vessel>('Pot', new Schema({ name: String }));
        model('Lid', new Schema<Cover>({ name: String }));
        model('Kiln', new Schema({ name: String }));

        const app = express();
        app.put('/pot', (req) => (req.found as Vessel).save());
        app.put('/lid', (req) => (req.found as HydratedDocument<Cover>).save());
        app.put('/kiln', (req) => (req.found as IKiln).save());
      `,
    });
    assert.deepEqual(await tablesReached('PUT /pot'), ['write pots']);
    assert.deepEqual(await tablesReached('PUT /lid'), ['write lids']);
    assert.deepEqual(await tablesReached('PUT /kiln'), ['write kilns']);

    const certaintyOf = async (target) => (await engine.run('trace', { target })).items[0].certainty;
    assert.equal(await certaintyOf('PUT /pot'), 'static');
    assert.equal(await certaintyOf('PUT /kiln'), 'inferred');
  });

  it('belongs to the model that Sequelize defines with that type', async () => {
    const { tablesReached } = await questionsAbout(box, {
      'package.json': manifest('express', 'sequelize'),
      'app.ts': `
        import express from 'express';
        import { DataTypes, Model, ModelStatic, Sequelize } from 'sequelize';

        const sequelize = new Sequelize('sqlite::memory:');

        interface Vessel extends Model {}
        sequelize.define<Vessel>('Pot', { name: DataTypes.STRING });

        type LidStatic = typeof Model & { new (values?: object): Model };
        const Lid = sequelize.define('Lid', { name: DataTypes.STRING }) as LidStatic;

        const app = express();
        app.put('/pot', (req) => (req.found as Vessel).save());
        app.post('/pots', (req) => (req.store as ModelStatic<Vessel>).create(req.body));
        app.post('/lids', (req) => Lid.create(req.body));
      `,
    });
    assert.deepEqual(await tablesReached('PUT /pot'), ['write Pots']);
    assert.deepEqual(await tablesReached('POST /pots'), ['write Pots']);
    assert.deepEqual(await tablesReached('POST /lids'), ['write Lids']);
  });

  it('is the model that a delegate of Prisma is named for', async () => {
    const { tablesReached } = await questionsAbout(box, {
      'package.json': manifest('express', '@prisma/client'),
      'schema.prisma': `
        model Pot {
          id Int @id
        }
      `,
      'app.ts': `
        import { Prisma } from '@prisma/client';
        import express from 'express';

        const add = (pots: Prisma.PotDelegate) => pots.create({ data: {} });

        express().post('/pots', (req) => add(req.store));
      `,
    });
    assert.deepEqual(await tablesReached('POST /pots'), ['write Pot']);
  });
});
