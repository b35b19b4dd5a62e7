import assert from 'node:assert/strict';
import { flowsOf, indexed, python } from '../../tools/indexed';
import { useSandbox } from '../../tools/sandbox';

describe('flows to the tables of Python applications', () => {
  const box = useSandbox();

  it("go through Flask-Login's user and a model's own methods", async () => {
    const flows = await flowsOf(box, {
      'requirements.txt': 'flask\nflask-login\nflask-sqlalchemy\n',
      'models.py': python(`
        from flask_login import UserMixin
        from flask_sqlalchemy import SQLAlchemy

        db = SQLAlchemy()

        class Member(UserMixin, db.Model):
            id = db.Column(db.Integer, primary_key=True)
            card = db.Column(db.String)

            def cancel_card(self):
                self.card = None
      `),
      'views.py': python(`
        from flask import Flask
        from flask_login import current_user

        app = Flask(__name__)

        @app.put("/card")
        def renew():
            current_user.card = "new"

        @app.delete("/card")
        def cancel():
            current_user.cancel_card()
      `),
    });
    assert.deepEqual(flows, ['DELETE /card writes member', 'PUT /card writes member']);
  });

  const FASTAPI = {
    'requirements.txt': 'fastapi\nsqlalchemy\n',
    'store.py': python(`
        from sqlalchemy import select
        from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column

        class Base(DeclarativeBase):
            pass

        class Loan(Base):
            __tablename__ = "loans"
            id: Mapped[int] = mapped_column(primary_key=True)

        class Store:
            def __init__(self, session: Session, model):
                self.session = session
                self.model = model

            def remove(self, key):
                row = self.session.execute(select(self.model)).scalars().one()
                self.session.delete(row)

        class AuditedStore(Store):
            def remove(self, key):
                super().remove(key)

        class Replies[T]:
            store: Store

            def __init__(self, store: Store):
                self.store = store

            def remove(self, key):
                self.store.remove(key)
    `),
    'app.py': python(`
        from fastapi import Depends, FastAPI, HTTPException
        from store import AuditedStore, Loan, Replies, Store

        app = FastAPI()
        refusal = HTTPException(status_code=401)

        def member(token):
            if not token:
                raise refusal

        def try_get_member(token):
            return member(token)

        @app.delete("/loans/{key}")
        def close(key, session, user=Depends(member)):
            Replies[int](AuditedStore(session, Loan)).remove(key)

        @app.delete("/things/{key}")
        def drop(key, store: Store, user=Depends(try_get_member)):
            store.remove(key)
    `),
  };

  it('go through a helper around a generic repository', async () => {
    assert.deepEqual(await flowsOf(box, FASTAPI), [
      'DELETE /loans/{key} [member] writes loans',
      'DELETE /things/{key}',
    ]);
  });

  it("go through a job of the project's own decorator, and a factory that gives Self", async () => {
    const flows = await flowsOf(box, {
      ...FASTAPI,
      'app.py': python(`
        from typing import Self
        from store import Loan

        def job(name):
            return lambda function: function

        class Base:
            @classmethod
            def on(cls, session) -> Self:
                return cls()

            def add(self, session):
                session.add(self.model())

        class Loans(Base):
            model = Loan

        @job(name="loans.open")
        def open_loan(session):
            Loans.on(session).add(session)

        def lend(queue):
            queue.enqueue_job("loans.open")
      `),
    });
    assert.deepEqual(flows, ['loans.open writes loans ← app.py']);
  });

  it('are not called complete where a row of an unknown model is saved', async () => {
    const engine = await indexed(box, FASTAPI);
    const { blindSpots } = await engine.run('trace', { target: 'DELETE /things/{key}' });
    assert.match(blindSpots[0].message, /^The model of the row that session.delete is given/);
    assert.equal((await engine.run('trace', { target: 'DELETE /loans/{key}' })).complete, true);
  });

  it("go through a serializer's own create, a view's object and a consumer of Channels", async () => {
    const flows = await flowsOf(box, {
      'requirements.txt': 'django\ndjangorestframework\nchannels\n',
      'desk/settings.py': '',
      'desk/models.py': python(`
        from django.db import models

        class Loan(models.Model):
            note = models.TextField()

        class Receipt(models.Model):
            text = models.TextField()
      `),
      'desk/urls.py': python(`
        from channels.generic.websocket import WebsocketConsumer
        from django.urls import path
        from rest_framework import serializers, viewsets
        from .models import Loan, Receipt

        class LoanSerializer(serializers.ModelSerializer):
            class Meta:
                model = Loan

            def create(self, data):
                Receipt.objects.create()

        class Loans(viewsets.GenericViewSet):
            queryset = Loan.objects.all()

            def lend(self, request):
                LoanSerializer(data=request.data).save()

            def renew(self, request):
                self.get_object().save()

        class Feed(WebsocketConsumer):
            def receive(self, text):
                Receipt.objects.create()

        urlpatterns = [path("loans/", Loans.as_view({"post": "lend", "put": "renew"}))]
        sockets = [path("feed/", Feed.as_asgi())]
      `),
    });
    assert.deepEqual(flows, [
      'POST /loans writes desk_loan, desk_receipt',
      'PUT /loans writes desk_loan',
      'WS /feed writes desk_receipt',
    ]);
  });

  it("go through Django's user, a query set's own methods and a deferred task", async () => {
    const flows = await flowsOf(
      box,
      {
        'requirements.txt': 'django\ncelery\n',
        'manage.py': 'import os\n\nos.environ.setdefault("DJANGO_SETTINGS_MODULE", "desk.settings")\n',
        'desk/__init__.py': '',
        'desk/settings.py': 'AUTH_USER_MODEL = "desk.Member"\n',
        'desk/models.py': python(`
        from django.contrib.auth.models import AbstractUser
        from django.db import models

        class Member(AbstractUser):
            pass

        class Loans(models.QuerySet):
            def close(self):
                return self.update(is_open=False)

        class Loan(models.Model):
            is_open = models.BooleanField()
            objects = Loans.as_manager()
        `),
        'desk/urls.py': python(`
        from functools import partial
        from celery import shared_task
        from django.db import transaction
        from django.urls import path
        from .models import Loan

        @shared_task
        def close_all():
            Loan.objects.filter(is_open=True).close()

        def leave(request):
            request.user.delete()

        def close(request):
            transaction.on_commit(partial(close_all.delay))

        urlpatterns = [path("leave/", leave), path("close/", close)]
        `),
      },
      { kind: 'route' },
    );
    assert.deepEqual(flows, [
      'ANY /close writes desk_loan',
      'ANY /leave writes desk_member, desk_member_groups, desk_member_user_permissions',
    ]);
  });
});
