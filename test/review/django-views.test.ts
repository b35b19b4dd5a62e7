import assert from 'node:assert/strict';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

const FILES = {
  'requirements.txt': 'django\ndjangorestframework',
  'site/settings.py': 'ROOT_URLCONF = "shed.urls"',
  'shed/__init__.py': '',
  'shed/views.py': `
    from django.contrib.auth.decorators import login_required
    from django.http import HttpResponse
    from django.shortcuts import render
    from django.utils.decorators import method_decorator
    from django.views import View

    class Rota(View):
        def get(self, request):
            return HttpResponse("rota")

        @method_decorator(login_required)
        def post(self, request):
            return HttpResponse("signed up")

    class Closed(View):
        def get(self, request):
            return HttpResponse(status=405)

    class Borrow(Closed):
        @method_decorator(login_required)  # members
        def post(self, request):
            return HttpResponse("lent")

    def overview(request):
        context = load_context()
        context["season"] = "spring"
        return render(request, "shed/overview.html", context)

    def stock(request): ...

    def weather(request): ...

    def tool(request, pk): ...
  `,
  'shed/serializers.py': `
    from rest_framework import serializers

    class ToolSerializer(serializers.Serializer):
        url = serializers.HyperlinkedIdentityField(view_name="tool")
  `,
  'shed/urls.py': `
    from django.urls import path
    from shed import views

    urlpatterns = [
        path("", views.overview),
        path("rota", views.Rota.as_view()),
        path("borrow", views.Borrow.as_view()),
        path("stock", views.stock, name="stock"),
        path("weather", views.weather, name="weather"),
        path("tools/<pk>", views.tool, name="tool"),
    ]
  `,
  'shed/templates/shed/overview.html': `
    <h1>{{ season }}</h1>
    <script>
      drawChart("{% url 'stock' %}");
      fetch("{% url 'weather' %}");
    </script>
  `,
};
const PAGE = 'shed/templates/shed/overview.html';
const GUARDED_POST = '    @method_decorator(login_required)\n    def post(self, request):\n';

describe("a review of Django's views", () => {
  const box = useSandbox();

  it('finds the lost guard of one method, though another was open', async () => {
    const { findings } = await reviewable(box, FILES);
    assert.deepEqual(await findings({ 'shed/views.py': [GUARDED_POST, '    def post(self, request):\n'] }), [
      'error lost-guard ANY /rota @ shed/urls.py',
    ]);
  });

  it('finds nothing where the method goes with its guard, or the guard comes to cover all', async () => {
    const { findings } = await reviewable(box, FILES);
    const method = `${GUARDED_POST}        return HttpResponse("signed up")\n`;
    assert.deepEqual(await findings({ 'shed/views.py': [method, ''] }), []);
    const onClass = ['class Rota', '@method_decorator(login_required, name="dispatch")\nclass Rota'];
    assert.deepEqual(
      await findings({ 'shed/views.py': [GUARDED_POST, '    def post(self, request):\n', ...onClass] }),
      [],
    );
  });

  it('does not count a method that only answers 405 as a way in', async () => {
    const { engine } = await reviewable(box, FILES);
    const { items } = await engine.run('entries', {});
    const guarded = items.filter(({ guards }) => guards.length > 0);
    assert.deepEqual(
      guarded.map(({ name }) => name),
      ['ANY /borrow'],
    );
  });

  it("finds a route's old name in a script's text and in a serializer's field", async () => {
    const { findings } = await reviewable(box, FILES);
    assert.deepEqual(
      await findings({ 'shed/urls.py': ['name="stock"', 'name="count"', 'name="tool"', 'name="item"'] }),
      ['error broken-request ANY /tools/{pk} @ shed/serializers.py', `error broken-request ANY /stock @ ${PAGE}`],
    );
  });

  it('lists a request by name once', async () => {
    const { engine } = await reviewable(box, FILES);
    const { items } = await engine.run('callers', { target: 'ANY /weather' });
    assert.deepEqual(
      items.map(({ via, line }) => [via, line]),
      [['requests', 4]],
    );
  });

  it('finds a variable that is assigned to the context under another key', async () => {
    const { findings } = await reviewable(box, FILES);
    assert.deepEqual(await findings({ 'shed/views.py': ['"season"', '"quarter"'] }), [
      `warning broken-reference season @ ${PAGE}`,
    ]);
  });
});
