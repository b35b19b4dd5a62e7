import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';
import { assertEachReaches } from '../tools/spellings';

const DJANGO_MODELS = `
  from django.db import models

  class Log(models.Model):
      text = models.TextField()

  class Kiln(models.Model):
      name = models.TextField()

      def note(self):
          Log.objects.create(text=self.name)
`;

const FLASK_MODELS = `
  from flask_sqlalchemy import SQLAlchemy

  db = SQLAlchemy()

  class Log(db.Model):
      id = db.Column(db.Integer, primary_key=True)

  class Potter(db.Model):
      id = db.Column(db.Integer, primary_key=True)

      def note(self):
          db.session.add(Log())
`;

describe('rows that a library hands over', () => {
  const box = useSandbox();
  const assertAllReach = async (files: Record<string, string>, targets: string[], table: string) => {
    const ask = await questionsAbout(box, files);
    const missed = [];
    for (const target of targets) if (!(await ask.tablesReached(target)).includes(table)) missed.push(target);
    assert.deepEqual(missed, []);
  };

  it("are known in Django's receivers", async () => {
    const receivers = `
      from django.db.models.signals import post_save
      from django.dispatch import receiver
      from .models import Kiln

      @receiver(post_save, sender=Kiln)
      def by_name(sender, instance, **kwargs):
          instance.note()

      def by_keyword(sender, **kwargs):
          if kwargs["created"]:
              kwargs["instance"].note()

      post_save.connect(by_keyword, sender=Kiln)
    `;
    const files = { 'requirements.txt': 'django', 'shop/models.py': DJANGO_MODELS, 'shop/signals.py': receivers };
    await assertAllReach(files, ['by_name', 'by_keyword'], 'write shop_log');
  });

  it('are known in views, forms and serializers', async () => {
    const views = `
      from django import forms
      from django.views.generic import UpdateView
      from rest_framework import generics, serializers
      from .models import Kiln

      class KilnSerializer(serializers.ModelSerializer):
          class Meta:
              model = Kiln

          def to_representation(self, kiln):
              kiln.note()

          def get_label(self, kiln):
              kiln.note()

          def archive(self):
              self.instance.note()

      class KilnApi(generics.RetrieveUpdateDestroyAPIView):
          queryset = Kiln.objects.all()
          serializer_class = KilnSerializer

          def perform_destroy(self, instance):
              instance.note()

          def perform_update(self, serializer):
              serializer.save().note()

          def sweep(self):
              for kiln in self.filter_queryset(self.get_queryset()):
                  kiln.note()

      class KilnPage(UpdateView):
          model = Kiln

          def form_valid(self, form):
              form.instance.note()

          def get_success_url(self):
              self.object.note()

      class Choice(forms.Form):
          kiln = forms.ModelChoiceField(queryset=Kiln.objects.all())

      def choose(request):
          Choice(request.POST).cleaned_data["kiln"].note()
    `;
    const files = {
      'requirements.txt': 'django\ndjangorestframework',
      'shop/models.py': DJANGO_MODELS,
      'shop/views.py': views,
    };
    const inSerializer = ['to_representation', 'get_label', 'archive'];
    const inViews = ['perform_destroy', 'perform_update', 'sweep', 'form_valid', 'get_success_url', 'choose'];
    await assertAllReach(files, [...inSerializer, ...inViews], 'write shop_log');
  });

  it("are known where a view's own decorator puts one on the request", async () => {
    const { tablesReached } = await questionsAbout(box, {
      'requirements.txt': 'django',
      'studio/models.py': `
        from django.db import models

        class Kiln(models.Model):
            pass
      `,
      'studio/helpers.py': `
        from .models import Kiln

        def with_kiln(view):
            def inner(request, pk):
                request.kiln = Kiln.objects.get(pk=pk)
                return view(request)
            return inner
      `,
      'studio/views.py': `
        from .helpers import with_kiln

        @with_kiln
        def dismantle(request):
            request.kiln.delete()
      `,
    });
    assert.ok((await tablesReached('dismantle')).includes('write studio_kiln'));
  });

  it("are known from Flask's loaders and pages, a listener and a decorator of the project's", async () => {
    const views = `
      from functools import wraps
      from flask_jwt_extended import JWTManager, current_user
      from sqlalchemy import event
      from models import Potter

      jwt = JWTManager()

      @jwt.user_lookup_loader
      def load(header, claims):
          return Potter.query.get(claims["sub"])

      def as_user():
          current_user.note()

      def on_page():
          for potter in Potter.query.paginate(page=1).items:
              potter.note()

      @event.listens_for(Potter, "after_insert")
      def listening(mapper, connection, target):
          target.note()

      def with_maker(view):
          @wraps(view)
          def wrapper(key):
              return view(Potter.query.get_or_404(key))

          return wrapper

      @with_maker
      def decorated(maker):
          maker.note()
    `;
    const files = {
      'requirements.txt': 'flask\nflask-sqlalchemy\nflask-jwt-extended',
      'models.py': FLASK_MODELS,
      'auth.py': views,
    };
    await assertAllReach(files, ['as_user', 'on_page', 'listening', 'decorated'], 'write log');
  });

  it('have the methods of their Mongoose schema, however it is told, and travel on a request', async () => {
    const models = `
      import mongoose from 'mongoose';

      const Log = mongoose.model('Log', new mongoose.Schema({ text: String }));

      const schema = new mongoose.Schema({ name: String });
      schema.methods.assigned = function () {
        return Log.create({});
      };
      schema.method({
        listed() {
          return Log.create({});
        },
      });
      schema.statics = {
        sweep() {
          return Log.create({});
        },
      };
      const Kiln = mongoose.model('Kiln', schema);

      export async function load(request) {
        request.chosen = await Kiln.findOne();
      }
    `;
    const statements = [
      '(await Kiln.findOne()).assigned();',
      '(await Kiln.findOne()).listed();',
      'Kiln.sweep();',
      'request.chosen.assigned();',
    ];
    const files = { 'package.json': manifest('mongoose'), 'models.js': models };
    await assertEachReaches(box, files, 'models.js', statements, 'write logs');
  });

  it("are known in Sequelize's hooks", async () => {
    const models = `
      import { DataTypes, Model } from 'sequelize';

      class Log extends Model {}
      Log.init({ text: DataTypes.STRING }, { tableName: 'logs' });

      class Kiln extends Model {
        note() {
          return Log.create({});
        }
      }
      Kiln.init({ name: DataTypes.STRING }, { tableName: 'kilns', hooks: { afterCreate: (row) => row.note() } });
      Kiln.afterUpdate((row) => row.note());
    `;
    const files = { 'package.json': manifest('sequelize'), 'models.js': models };
    await assertEachReaches(box, files, 'models.js', ['Kiln.create({});', 'Kiln.update({}, {});'], 'write logs');
  });
});
