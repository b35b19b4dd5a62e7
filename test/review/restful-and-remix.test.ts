import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

describe('an application of Flask-RESTX', () => {
  const box = useSandbox();
  const FILES = {
    'requirements.txt': 'flask\nflask-restx\n',
    'app.py': `
      from flask import Blueprint, Flask
      from flask_restx import Api, Resource, fields, marshal_with, reqparse

      class GardenApi(Api):
          pass

      blueprint = Blueprint("garden", __name__, url_prefix="/garden")
      api = GardenApi(blueprint)

      @api.route("/beds")
      class Beds(Resource):
          @marshal_with({"id": fields.Integer, "light": fields.String})
          def get(self):
              return everything()

          def post(self):
              parser = reqparse.RequestParser()
              parser.add_argument("name", required=True)
              return {"id": 1, "size": 2}, 201

      Flask(__name__).register_blueprint(blueprint)
    `,
    'client.js': `
      import axios from 'axios';
      export const lights = async () => (await axios.get('/garden/beds')).data.map((bed) => bed.light);
      export const dig = async () => (await axios.post('/garden/beds', { name: 'Herbs' })).data.size;
    `,
  };

  it('has the prefix of the blueprint that a subclass of Api is given', async () => {
    const { entries } = await questionsAbout(box, FILES);
    assert.deepEqual(await entries(), ['GET /garden/beds', 'POST /garden/beds']);
  });

  it('is reviewed by its marshalled fields, its parser, and a reply with a status', async () => {
    const { findings } = await reviewable(box, FILES);
    const edited = (...edit) => findings({ 'app.py': edit });
    assert.deepEqual(await edited(', "light": fields.String', ''), ['error removed-field light @ client.js']);
    assert.deepEqual(await edited(', "size": 2', ''), ['error removed-field size @ client.js']);
    assert.deepEqual(await edited('required=True)', 'required=True); parser.add_argument("soil", required=True)'), [
      'warning missing-input soil @ client.js',
    ]);
  });
});

describe('a page of React Router', () => {
  const box = useSandbox();
  const PAGE = 'app/routes/beds.$id.tsx';
  const FILES = {
    'package.json': manifest('react-router', '@react-router/fs-routes', 'pg', 'zod'),
    'schema.sql': 'CREATE TABLE visits (id int);',
    'app/root.tsx': `
      import { Pool } from 'pg';
      export const loader = () => new Pool().query('SELECT * FROM visits');
    `,
    [PAGE]: `
      import { Form, Link, useFetcher } from 'react-router';

      export async function action({ request }) {
        const intent = (await request.formData()).get('intent');
        if (intent === 'water-bed') return water();
      }

      export default function Bed() {
        const fetcher = useFetcher();
        const dim = () => fetcher.submit({ theme: 'dark' }, { method: 'POST', action: '/theme' });
        return (
          <Form method="POST" onBlur={dim}>
            <button name="intent" value="water-bed" />
            <Link to="edit" />
          </Form>
        );
      }
    `,
    'app/routes/beds.$id_.edit.tsx': 'export default function Edit() {}',
    'app/routes/theme.tsx': `
      import { z } from 'zod';
      export const action = async ({ request }) => z.object({ theme: z.enum(['dark']) }).parse(await request.json());
    `,
  };

  it("runs the root's loader, and links from its own path", async () => {
    const { callers, tablesReached } = await questionsAbout(box, FILES);
    assert.deepEqual(await tablesReached('screen:/beds/{id}'), ['read visits']);
    assert.deepEqual(await callers('screen:/beds/{id}/edit'), [`${PAGE}:14`]);
  });

  it('sends an intent and a body that the actions must know', async () => {
    const { findings } = await reviewable(box, FILES);
    assert.deepEqual(await findings({ [PAGE]: ["'water-bed'", "'soak'"] }), [
      `warning missing-input water-bed @ ${PAGE}`,
    ]);
    assert.deepEqual(await findings({ [PAGE]: ['water-bed', 'soak'] }), []);
    assert.deepEqual(
      await findings({
        [PAGE]: [
          "intent === 'water-bed'",
          'isWatering(intent)',
          'export default',
          "const isWatering = (word) => word === 'water-bed';\nexport default",
        ],
      }),
      [],
    );
    assert.deepEqual(await findings({ 'app/routes/theme.tsx': ["'dark'", "'night'"] }), [
      `warning missing-input theme @ ${PAGE}`,
    ]);
  });
});
