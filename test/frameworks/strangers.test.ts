import assert from 'node:assert/strict';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';

const EXPRESS = {
  'if (!req.isAuthenticated()) return res.redirect("/")': true,
  'if (!req.user?.isAdmin) return res.status(404).end()': true,
  'if (!req.session.userId) return res.json({ ok: false })': true,
  'if (req.headers["x-key"] !== process.env.CRON_SECRET) return res.sendStatus(400)': true,
  'if (!req.user) return res.json({ user: null })': false,
  'if (!req.user.hasFinishedTour) return res.redirect("/tour")': false,
  'if (req.user) return res.redirect("/")': false,
  'if (!req.body.user) return res.status(400).end()': false,
};
const DJANGO = {
  'if request.user.is_anonymous: return redirect("home")': true,
  'if not request.user.is_staff: raise Http404': true,
  'if not request.user.has_perm("shop.fire"): return redirect("home")': true,
  'if "user_id" not in request.session: return redirect("home")': true,
  'if not request.session.get("is_admin"): return redirect("home")': true,
  'if not request.user.groups.filter(name="clerks").exists(): return redirect("home")': true,
  'if not is_clerk(request): return HttpResponse("You are not authorized to see this")': true,
  'if is_new(request): return HttpResponse("Welcome! Please log in.")': false,
  'if "basket" not in request.session: return redirect("home")': false,
  'if not request.user.is_authenticated: return render(request, "welcome.html")': false,
};

describe('a handler that leaves early', () => {
  const box = useSandbox();

  async function guardedAmong(statements: string[], files: Record<string, string>) {
    const { items } = await (await questionsAbout(box, files)).engine.run('routes', {});
    return Object.fromEntries(items.map(({ pattern, guards }) => [statements[pattern.slice(1)], guards.length > 0]));
  }

  it('is guarded if it turns away those who are not signed in, whatever its reply', async () => {
    const statements = Object.keys(EXPRESS);
    const routes = statements.map((it, at) => `app.get('/${at}', (req, res) => {\n  ${it};\n  res.json([]);\n});`);
    const files = { 'app.js': ["const app = require('express')();", ...routes].join('\n') };
    assert.deepEqual(await guardedAmong(statements, files), EXPRESS);
  });

  it('is judged alike in Python', async () => {
    const statements = Object.keys(DJANGO);
    const views = statements.map((it, at) => `def view${at}(request):\n    ${it}\n    return page()\n`);
    const patterns = statements.map((_, at) => `path("${at}", view${at})`);
    const files = {
      'settings.py': 'ROOT_URLCONF = "urls"',
      'urls.py': ['from django.urls import path', ...views, `urlpatterns = [${patterns.join(', ')}]`].join('\n'),
    };
    assert.deepEqual(await guardedAmong(statements, files), DJANGO);
  });
});
