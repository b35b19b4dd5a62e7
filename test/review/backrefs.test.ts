import assert from 'node:assert/strict';
import { python } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

describe('a backref that is renamed', () => {
  const box = useSandbox();

  it('is reported where a row is still asked for it', async () => {
    const { findings } = await reviewable(box, {
      'requirements.txt': 'flask-sqlalchemy\n',
      'models.py': python(`
        from flask_sqlalchemy import SQLAlchemy

        db = SQLAlchemy()

        class Keeper(db.Model):
            id = db.Column(db.Integer, primary_key=True)
            hives = db.relationship("Hive", backref="owner")

        class Hive(db.Model):
            id = db.Column(db.Integer, primary_key=True)
            keeper_id = db.Column(db.ForeignKey("keeper.id"))
      `),
      'views.py': python(`
        from models import Hive

        def keeper_of(id):
            hive = Hive.query.get(id)
            return hive.owner.id
      `),
    });
    const renamed = { 'models.py': ['owner', 'holder'] };
    assert.deepEqual(await findings(renamed), ['warning broken-reference hive.owner @ views.py']);
    assert.deepEqual(await findings({ ...renamed, 'views.py': ['owner', 'holder'] }), []);
  });
});
