import assert from 'node:assert/strict';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';

const FILES = {
  'requirements.txt': 'django\ndjangorestframework\n',
  'studio/__init__.py': '',
  'studio/models.py': `
    from django.db import models

    class Kiln(models.Model):
        name = models.TextField()
        cone_number = models.IntegerField()
        volume = models.IntegerField()

        def __str__(self):
            return self.name
  `,
  'studio/api.py': `
    import django_filters
    from rest_framework import serializers

    from .models import Kiln

    class KilnSerializer(serializers.ModelSerializer):
        litres = serializers.IntegerField(source='volume')

        class Meta:
            model = Kiln
            fields = ['litres']

    class KilnFilter(django_filters.FilterSet):
        class Meta:
            model = Kiln
            fields = {'volume': ['gt']}
  `,
  'studio/templates/kiln.html': `
    <h1>{{ kiln.name }}</h1>
    <p>Fired by {{ potter.name }}</p>
    <p>Cone {{ firing.oven.cone_number }}</p>
  `,
};

describe('the callers of a column', () => {
  const box = useSandbox();

  it("are incomplete where a template or the model's own method reads it", async () => {
    const { engine } = await questionsAbout(box, FILES);
    const spotsOf = async (column) => {
      const { blindSpots } = await engine.run('callers', { target: `table:studio_kiln.${column}` });
      return blindSpots.map(({ path, line, count }) => `${path}:${line} ×${count}`).sort();
    };
    assert.deepEqual(await spotsOf('name'), ['studio/models.py:9 ×1', 'studio/templates/kiln.html:1 ×1']);
    assert.deepEqual(await spotsOf('cone_number'), ['studio/templates/kiln.html:3 ×1']);
    assert.deepEqual(await spotsOf('volume'), []);
  });

  it("include a serializer's source and a filter set's lookups", async () => {
    const { callers } = await questionsAbout(box, FILES);
    assert.deepEqual(await callers('table:studio_kiln.volume'), ['studio/api.py:16', 'studio/api.py:7']);
  });
});
