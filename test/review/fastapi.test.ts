import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { type Reviewable, reviewable } from './reviewing';

const FILES = {
  'requirements.txt': 'fastapi\nfastapi-utils\nsqlalchemy\nalembic\npydantic\npytest\n',
  'club/__init__.py': '',
  'club/version.py': 'APP_VERSION = "1"\n',
  'club/tokens/__init__.py': 'from .tokens import *\n',
  'club/tokens/tokens.py': `
    def safe_token(length: int = 8) -> str:
        return "x" * length
  `,
  'club/mail.py': `
    class Mailer:
        def send_invitation(self, address: str, invitation_url: str) -> bool:
            return bool(address and invitation_url)
  `,
  'club/models.py': `
    from datetime import datetime

    from sqlalchemy import DateTime, String
    from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column


    class Base(DeclarativeBase):
        id: Mapped[int] = mapped_column(primary_key=True)


    class Member(Base):
        __tablename__ = "members"
        name: Mapped[str | None] = mapped_column(String)
        locked_at: Mapped[datetime | None] = mapped_column(DateTime, default=None)
  `,
  'alembic/versions/01_start.py': `
    import sqlalchemy as sa
    from alembic import op

    revision = "a1"
    down_revision = None


    def upgrade():
        op.create_table(
            "members",
            sa.Column("id", sa.Integer(), nullable=False),
            sa.Column("name", sa.String()),
            sa.Column("locked_at", sa.DateTime()),
        )
  `,
  'club/members.py': `
    from sqlalchemy import select
    from sqlalchemy.orm import Session

    from club.models import Member


    def locked_members(session: Session):
        return session.execute(select(Member).filter(Member.locked_at != None)).scalars().all()
  `,
  'club/schemas.py': `
    from humps import camelize
    from pydantic import BaseModel, ConfigDict


    class ClubModel(BaseModel):
        model_config = ConfigDict(alias_generator=camelize, populate_by_name=True)


    class About(ClubModel):
        version: str
        versionLatest: str
  `,
  'club/auth.py': `
    from fastapi import APIRouter, Depends, HTTPException
    from fastapi.security import OAuth2PasswordBearer

    scheme = OAuth2PasswordBearer(tokenUrl="/api/token")


    async def current_member(token: str = Depends(scheme)):
        if not token:
            raise HTTPException(401)
        return token


    async def current_admin(member=Depends(current_member)):
        if not member.admin:
            raise HTTPException(403)
        return member


    class AdminRouter(APIRouter):
        def __init__(self, prefix: str = "", **kwargs):
            super().__init__(prefix=prefix, dependencies=[Depends(current_admin)], **kwargs)


    class PublicController:
        locale: str = "en"


    class MemberController(PublicController):
        member: str = Depends(current_member)


    class AdminController(MemberController):
        member: str = Depends(current_admin)
  `,
  'club/routes/__init__.py': `
    from fastapi import APIRouter

    from club.auth import AdminRouter

    from . import about, invitations

    admin = AdminRouter(prefix="/admin")
    admin.include_router(about.router)

    router = APIRouter(prefix="/api")
    router.include_router(admin)
    router.include_router(invitations.router)
  `,
  'club/routes/about.py': `
    from fastapi import APIRouter
    from fastapi_utils.cbv import cbv

    from club.auth import AdminController
    from club.schemas import About
    from club.version import APP_VERSION

    router = APIRouter(prefix="/about")


    @cbv(router)
    class AboutRoutes(AdminController):
        @router.get("", response_model=About)
        def about(self):
            return About(version=APP_VERSION, versionLatest="2")
  `,
  'club/routes/invitations.py': `
    from fastapi import APIRouter, HTTPException, status
    from fastapi_utils.cbv import cbv

    from club.auth import MemberController
    from club.mail import Mailer
    from club.tokens import safe_token

    router = APIRouter(prefix="/invitations")


    @cbv(router)
    class InvitationRoutes(MemberController):
        @router.put("/resend")
        def resend(self, address: str):
            if not self.member.can_invite:
                raise HTTPException(status.HTTP_403_FORBIDDEN)
            mailer = Mailer()
            return mailer.send_invitation(address=address, invitation_url=safe_token())

        @router.put("/{item_id}")
        def update(self, item_id: int):
            return item_id
  `,
  'club/app.py': `
    from fastapi import FastAPI

    from club.routes import router

    app = FastAPI()
    app.include_router(router)
  `,
  'tests/conftest.py': `
    import pytest
    from fastapi.testclient import TestClient

    from club.app import app


    @pytest.fixture
    def client():
        return TestClient(app)
  `,
  'tests/test_admin.py': `
    def test_about(client):
        assert client.get("/api/admin/about").status_code == 200
  `,
  'tests/test_inviting.py': `
    def test_resend(client):
        assert client.put("/api/invitations/resend").status_code == 200
  `,
  'web/package.json': manifest('vue', 'axios'),
  'web/api.ts': `
    import axios from 'axios';

    const prefix = '/api';

    const routes = {
      about: \`\${prefix}/admin/about\`,
      resend: \`\${prefix}/invitations/resend\`,
    };

    async function safely<T>(send: () => Promise<{ data: T }>) {
      const response = await send().catch(() => null);
      return { response, data: response?.data ?? null };
    }

    const requests = {
      get: <T>(url: string) => safely<T>(() => axios.get<T>(url)),
      put: <T>(url: string, body: object) => safely<T>(() => axios.put<T>(url, body)),
    };

    export class ClubApi {
      async about() {
        return await requests.get<{ version: string; versionLatest: string }>(routes.about);
      }

      async resend() {
        return await requests.put(routes.resend, {});
      }
    }
  `,
  'web/About.vue': `
    <script lang="ts">
    import { ClubApi } from './api';

    export default {
      async setup() {
        const { data } = await new ClubApi().about();
        return { isCurrent: data && data.version === data.versionLatest };
      },
    };
    </script>
  `,
};

const INVITATIONS = 'club/routes/invitations.py';

describe('review of a FastAPI application with a Vue client', () => {
  const box = useSandbox('suite');
  let app: Reviewable;
  before(async () => (app = await reviewable(box, FILES)));

  it('finds a URL that now falls to a parameter', async () => {
    assert.deepEqual(await app.findings({ [INVITATIONS]: ['"/resend"', '"/again"'] }), [
      'error broken-request PUT /api/invitations/resend @ web/api.ts',
    ]);
  });

  it('finds the clients of a router that is no longer mounted', async () => {
    const found = await app.findings({ 'club/routes/__init__.py': ['router.include_router(invitations.router)', ''] });
    assert.deepEqual(
      found.filter((it) => it.startsWith('error')),
      ['error broken-request PUT /api/invitations/resend @ web/api.ts'],
    );
  });

  it('finds the guard that went with a base class', async () => {
    assert.deepEqual(await app.findings({ [INVITATIONS]: ['MemberController', 'PublicController'] }), [
      `error lost-guard PUT /api/invitations/resend @ ${INVITATIONS}`,
      `error lost-guard PUT /api/invitations/{item_id} @ ${INVITATIONS}`,
    ]);
  });

  it('misses no guard that the parent router still has', async () => {
    assert.deepEqual(await app.findings({ 'club/routes/about.py': ['AdminController', 'MemberController'] }), []);
  });

  it("finds a handler's own check removed", async () => {
    const check =
      'if not self.member.can_invite:\n            raise HTTPException(status.HTTP_403_FORBIDDEN)\n        ';
    assert.deepEqual(await app.findings({ [INVITATIONS]: [check, ''] }), [
      `error lost-guard PUT /api/invitations/resend @ ${INVITATIONS}`,
    ]);
  });

  it('holds calls against changed parameters', async () => {
    assert.deepEqual(await app.findings({ 'club/mail.py': ['invitation_url', 'link'] }), [
      `error broken-reference Mailer.send_invitation @ ${INVITATIONS}`,
    ]);
    assert.deepEqual(await app.findings({ 'club/mail.py': ['_url: str', '_url: str, retries: int = 2'] }), []);
  });

  it('follows a name through a star import', async () => {
    const rename = ['safe_token', 'random_token'];
    assert.deepEqual(await app.findings({ 'club/tokens/tokens.py': rename }), [
      `error broken-reference safe_token @ ${INVITATIONS}`,
    ]);
    assert.deepEqual(await app.findings({ 'club/tokens/tokens.py': rename, [INVITATIONS]: rename }), []);
  });

  it('finds a query of a dropped column', async () => {
    const edits = {
      'club/models.py': ['    locked_at: Mapped[datetime | None] = mapped_column(DateTime, default=None)\n', ''],
      'alembic/versions/02_unlock.py': `
        from alembic import op

        revision = "a2"
        down_revision = "a1"


        def upgrade():
            with op.batch_alter_table("members") as batch:
                batch.drop_column("locked_at")
      `,
    };
    assert.deepEqual(await app.findings(edits), ['error dropped-column members.locked_at @ club/members.py']);
  });

  it('misses an Alembic migration', async () => {
    const edit = ['    name:', '    note: Mapped[str | None] = mapped_column(String)\n    name:'];
    assert.deepEqual(await app.findings({ 'club/models.py': edit }), [
      'warning missing-migration members.note @ club/models.py',
    ]);
  });

  it("finds the reader of a response model's renamed field", async () => {
    const rename = ['versionLatest', 'latest_version'];
    assert.deepEqual(await app.findings({ 'club/schemas.py': rename, 'club/routes/about.py': rename }), [
      'error removed-field versionLatest @ web/About.vue',
    ]);
  });

  it('takes the members of every base for present, where a class gains a second one', async () => {
    const models = (bases: string) => `
      class Root:
          def save(self):
              return 1


      class Identified(Root):
          pass


      class Timed(Identified):
          pass


      class Owned(Identified):
          pass


      class Run(${bases}):
          pass


      def store(run: Run):
          return run.save()
    `;
    app.change({ 'club/runs.py': models('Timed, Owned') });
    const { items } = await app.engine.run('callers', { target: 'Root.save' });
    assert.deepEqual(
      items.map(({ name }) => name),
      ['store'],
    );
  });

  it('picks the test that requests the changed code, with its command', async () => {
    app.change({ 'club/mail.py': ['address and', 'address or'] });
    const { items, commands } = await app.engine.run('tests', { diff: 'HEAD' });
    assert.deepEqual(
      items.map(({ path }) => path),
      ['tests/test_inviting.py'],
    );
    assert.deepEqual(commands, ['python -m pytest tests/test_inviting.py']);
  });

  it('asks for every test when the dependencies change', async () => {
    app.change({ 'requirements.txt': ['pytest', 'pytest\nhttpx'] });
    const { items, runAll } = await app.engine.run('tests', { diff: 'HEAD' });
    assert.equal(items.length, 2);
    assert.match(runAll, /requirements\.txt/);
  });
});
