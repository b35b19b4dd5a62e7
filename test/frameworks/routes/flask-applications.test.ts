import assert from 'node:assert/strict';
import { questionsAbout } from '../../tools/questions';
import { useSandbox } from '../../tools/sandbox';

describe('an application of Flask', () => {
  const box = useSandbox();

  it("stands below the prefix that Werkzeug's dispatcher gives it", async () => {
    const { entries } = await questionsAbout(box, {
      'requirements.txt': 'flask',
      'app.py': `
        from flask import Flask
        from werkzeug.middleware.dispatcher import DispatcherMiddleware

        site = Flask("site")
        shed = Flask("shed")

        @site.get("/beds")
        def beds():
            pass

        @shed.get("/tools")
        def tools():
            pass

        site.wsgi_app = DispatcherMiddleware(site.wsgi_app, {"/shed": shed})
      `,
    });
    assert.deepEqual(await entries('route'), ['GET /beds', 'GET /shed/tools']);
  });

  it("has a resource's decorators by verb", async () => {
    const { entries } = await questionsAbout(box, {
      'requirements.txt': 'flask-restful',
      'app.py': `
        from flask import Flask
        from flask_login import login_required
        from flask_restful import Api, Resource

        class Beds(Resource):
            method_decorators = {"post": [login_required]}

            def get(self):
                pass

            def post(self):
                pass

        Api(Flask(__name__)).add_resource(Beds, "/beds")
      `,
    });
    assert.deepEqual(await entries('route'), ['GET /beds', 'POST /beds +login_required']);
  });
});
