import assert from 'node:assert/strict';
import { manifest } from '../../tools/indexed';
import { questionsAbout } from '../../tools/questions';
import { useSandbox } from '../../tools/sandbox';

const DJANGO = {
  'requirements.txt': 'django\ndjangorestframework\n',
  'manage.py': "import os\nos.environ.setdefault('DJANGO_SETTINGS_MODULE', 'studio.settings')\n",
  'studio/__init__.py': '',
  'studio/settings.py': "ROOT_URLCONF = 'studio.urls'\nAUTH_USER_MODEL = 'studio.Potter'\n",
  'studio/models.py': `
    from django.contrib.auth.models import AbstractUser
    from django.db import models

    class Potter(AbstractUser):
        pass

    class Glaze(models.Model):
        name = models.TextField()

    class Pot(models.Model):
        photo = models.ImageField()
        glazes = models.ManyToManyField(Glaze)
  `,
  'studio/views.py': `
    from django import forms
    from django.contrib.auth import forms as auth_forms, views as auth_views
    from django.core.exceptions import PermissionDenied
    from rest_framework import generics, permissions, serializers, views, viewsets
    from rest_framework.decorators import action

    from .models import Glaze, Pot, Potter

    class PotForm(forms.ModelForm):
        class Meta:
            model = Pot
            fields = ['glazes']

    class ShownPot(serializers.ModelSerializer):
        glazes = serializers.StringRelatedField(many=True)

        class Meta:
            model = Pot
            fields = '__all__'

    class Recipe(serializers.Serializer):
        def create(self, data):
            return Glaze.objects.create(**data)

    def join(request):
        auth_forms.UserCreationForm(request.POST).save()

    def invite(request):
        Potter.objects.create_user('guest')

    def glaze(request):
        PotForm(request.POST).save()

    def photograph(request):
        Pot.objects.get(pk=1).photo.save('pot.jpg', request.FILES['photo'])

    class Password(auth_views.PasswordChangeView):
        pass

    class Mixing(views.APIView):
        def initial(self, request):
            if not request.user.is_staff:
                raise PermissionDenied()

        def post(self, request):
            Recipe(data=request.data).save()

    class Latest(generics.RetrieveDestroyAPIView):
        permission_classes = [permissions.IsAuthenticatedOrReadOnly]

        def get_object(self):
            return Glaze.objects.latest('id')

    class Pots(viewsets.ModelViewSet):
        serializer_class = ShownPot

        @action(detail=False, methods=['post'], serializer_class=Recipe)
        def recipe(self, request):
            self.get_serializer(data=request.data).save()
  `,
  'studio/urls.py': `
    from django.urls import path
    from rest_framework.routers import SimpleRouter

    from . import views

    pots = SimpleRouter()
    pots.register('pots', views.Pots, basename='pot')

    router = SimpleRouter()
    router.registry.extend(pots.registry)

    urlpatterns = router.urls + [
        path('join', views.join),
        path('invite', views.invite),
        path('glaze', views.glaze),
        path('photograph', views.photograph),
        path('password', views.Password.as_view()),
        path('mixing', views.Mixing.as_view()),
        path('latest', views.Latest.as_view()),
    ]
  `,
};

describe("what a library's own code writes", () => {
  const box = useSandbox();
  const writesIn = async (files) => {
    const { tablesReached } = await questionsAbout(box, files);
    return async (route) =>
      (await tablesReached(route)).flatMap((it) => (it.startsWith('write ') ? it.slice('write '.length) : []));
  };

  it("is told for Django's forms, files and users, and for serializers", async () => {
    const written = await writesIn(DJANGO);
    const expected = {
      'ANY /join': ['studio_potter'],
      'ANY /invite': ['studio_potter'],
      'ANY /password': ['studio_potter'],
      'ANY /glaze': ['studio_pot', 'studio_pot_glazes'],
      'ANY /photograph': ['studio_pot'],
      'ANY /mixing': ['studio_glaze'],
      'POST /pots': ['studio_pot'],
      'POST /pots/recipe': ['studio_glaze'],
    };
    for (const [route, tables] of Object.entries(expected)) assert.deepEqual(await written(route), tables, route);
    assert.ok((await written('ANY /latest')).includes('studio_glaze'));
  });

  it('comes with the guards of those views', async () => {
    const { entries } = await questionsAbout(box, DJANGO);
    assert.deepEqual(
      (await entries()).filter((it) => it.includes('+')),
      ['ANY /mixing +own check', 'ANY /password +login_required'],
    );
  });

  it("is told for Flask-SQLAlchemy's lookups and dynamic relationships", async () => {
    const written = await writesIn({
      'requirements.txt': 'flask\nflask-sqlalchemy\n',
      'models.py': `
        from flask_sqlalchemy import SQLAlchemy

        db = SQLAlchemy()

        class Pot(db.Model):
            id = db.Column(db.Integer, primary_key=True)
            name = db.Column(db.Text)

        class Lid(db.Model):
            id = db.Column(db.Integer, primary_key=True)
            pot_id = db.Column(db.ForeignKey('pot.id'))
            pot = db.relationship('Pot', backref=db.backref('lids', lazy='dynamic', cascade='all'))
      `,
      'app.py': `
        from flask import Flask

        from models import Pot, db

        app = Flask(__name__)

        @app.delete('/pot')
        def discard():
            db.session.delete(Pot.query.first())

        @app.put('/name')
        def rename():
            pot = db.first_or_404(db.select(Pot))
            pot.name = 'Jug'
            db.session.commit()

        @app.delete('/lids')
        def discard_lids():
            Pot.query.first().lids.delete()
      `,
    });
    assert.deepEqual(await written('PUT /name'), ['pot']);
    assert.deepEqual(await written('DELETE /lids'), ['lid']);
    assert.deepEqual(await written('DELETE /pot'), ['lid', 'pot']);
  });

  it('is told for a sign-in library that is handed Prisma, and lies on no trace', async () => {
    const { callers, tablesReached } = await questionsAbout(box, {
      'package.json': manifest('next', 'next-auth', '@prisma/client'),
      'prisma/schema.prisma': 'model Account {\n  id Int @id\n}\n',
      'auth.ts': `
        import { PrismaAdapter } from '@auth/prisma-adapter';
        import { PrismaClient } from '@prisma/client';

        export const options = { adapter: PrismaAdapter(new PrismaClient()) };
      `,
      'app/api/me/route.ts': `
        import { getServerSession } from 'next-auth';
        import { options } from '../../../auth';

        export const GET = () => getServerSession(options);
      `,
    });
    assert.deepEqual([...new Set(await callers('table:Account'))], ['auth.ts:4?']);
    assert.deepEqual(await tablesReached('GET /api/me'), []);
  });
});
