import assert from 'node:assert/strict';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

const FILES = {
  'requirements.txt': 'flask\nflask-wtf\n',
  'app.py': `
    from flask import Blueprint, Flask, render_template
    from flask.views import MethodView
    from flask_wtf import FlaskForm
    from wtforms import StringField
    from wtforms.validators import DataRequired

    class BedForm(FlaskForm):
        name = StringField("Name", validators=[DataRequired()])

    class NewBed(MethodView):
        def get(self):
            return render_template("new.html", form=BedForm())

        def post(self):
            return BedForm().validate_on_submit()

    def serve(blueprint, path, view):
        blueprint.add_url_rule(path, view_func=view)

    garden = Blueprint("garden", __name__)
    serve(garden, "/beds/new", NewBed.as_view("new_bed"))
    Flask(__name__).register_blueprint(garden)
  `,
  'templates/new.html': '{% include "form.html" %}',
  'templates/form.html': '<form method="post">{{ form.hidden_tag() }} {{ form.name() }}</form>',
  'templates/index.html': `<a href="{{ url_for('garden.new_bed') }}">New</a>`,
};

describe("a class view of Flask's", () => {
  const box = useSandbox();

  it('is linked to by its endpoint, is posted to by its own page, and stands where its path is named', async () => {
    const { callers, engine } = await questionsAbout(box, FILES);
    assert.deepEqual(await callers('GET /beds/new'), ['templates/index.html:1']);
    assert.deepEqual(await callers('POST /beds/new'), ['templates/form.html:1']);
    const { items } = await engine.run('routes', {});
    assert.deepEqual(
      items.map(({ line }) => line),
      [21, 21],
    );
  });

  it('may move under such links and forms, but not lose its name or its method', async () => {
    const { findings } = await reviewable(box, FILES);
    const errors = async (...edit) => (await findings({ 'app.py': edit })).filter((it) => it.startsWith('error'));
    assert.deepEqual(await errors('/beds/new', '/dig'), []);
    assert.deepEqual(await errors('render_template("new.html"', 'show(PAGE'), []);
    assert.deepEqual(await errors('"new_bed"', '"dig"'), ['error broken-request GET /beds/new @ templates/index.html']);
    assert.deepEqual(await errors('def post', 'def save'), [
      'error broken-request POST /beds/new @ templates/form.html',
    ]);
  });

  it('needs the fields that its form requires', async () => {
    const { findings } = await reviewable(box, FILES);
    const withField = (validators) =>
      findings({ 'app.py': ['    name =', `    soil = StringField("Soil", [${validators}])\n    name =`] });
    assert.deepEqual(await withField('DataRequired()'), ['warning missing-input soil @ templates/form.html']);
    assert.deepEqual(await withField(''), []);
  });
});
