import assert from 'node:assert/strict';
import { python } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

describe("a key of a template's context", () => {
  const box = useSandbox();

  it('is missed inside a dictionary, and in a mail', async () => {
    const { findings } = await reviewable(box, {
      'requirements.txt': 'django\n',
      'farm/views.py': python(`
        from django.shortcuts import render
        from django.template.loader import render_to_string

        def harvest(request):
            return render(request, "harvest.html", {"totals": {"jars": 9, "combs": 2}})

        def reminder(keeper):
            return render_to_string("mails/reminder.txt", {"greeting": keeper.name})
      `),
      'farm/templates/harvest.html': '<p>{{ totals.jars }} of {{ hive.combs }}</p>',
      'farm/templates/mails/reminder.txt': 'Dear {{ greeting }},',
    });
    const inViews = (...edit) => findings({ 'farm/views.py': edit });
    assert.deepEqual(await inViews('jars', 'pots'), ['warning broken-reference jars @ farm/templates/harvest.html']);
    assert.deepEqual(await inViews('combs', 'frames'), []);
    assert.deepEqual(await inViews('greeting', 'name'), [
      'warning broken-reference greeting @ farm/templates/mails/reminder.txt',
    ]);
  });
});
