import assert from 'node:assert/strict';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

const USES = [
  'Crop.objects.exclude(Q(bed=1) | ~Q(name=""))',
  'Crop.objects.order_by(Lower("name"))',
  'Crop.objects.annotate(n=Case(When(name="pea", then=1)))',
  'Bed.objects.filter(crop__name="pea")',
  'Bed.objects.first().crop_set.filter(name="pea")',
  '[crop.name for crop in Crop.objects.all()]',
  'map(lambda crop: crop.name, Crop.objects.all())',
];
const NAMESAKES = [
  'Crop.objects.aggregate(name=Count("id"))',
  'Crop.objects.annotate(name=F("bed__name")).order_by("name")',
];
const FILES = {
  'requirements.txt': 'django',
  'garden/__init__.py': '',
  'garden/models.py': `
    from django.db import models

    class Bed(models.Model):
        name = models.TextField()

    class Crop(models.Model):
        bed = models.ForeignKey(Bed, models.CASCADE)
        name = models.CharField()
  `,
  'garden/queries.py': [
    ...USES,
    ...NAMESAKES,
    'from django.db.models import Case, Count, F, Q, When',
    'from django.db.models.functions import Lower',
    'from garden.models import Bed, Crop',
  ]
    .map((line) => (line.startsWith('from') ? line : `lambda: list(${line})`))
    .join('\n'),
};
const DROP = { 'garden/models.py': ['    name = models.CharField()\n', ''] };

describe("a field that is dropped under Django's queries", () => {
  const box = useSandbox();

  it('breaks those that name it in any expression, and none that gives that name to another', async () => {
    const app = await reviewable(box, FILES);
    app.change(DROP);
    const { items } = await app.engine.run('review', {});
    assert.deepEqual(
      items.map(({ severity, affected }) => [severity, affected.map(({ line }) => line)]),
      [['error', [1, 2, 3, 4, 5, 6, 7]]],
    );
  });

  it('is only a warning where an annotation takes its place', async () => {
    const { findings } = await reviewable(box, FILES);
    const manager = `
      from django.db.models import F


      def with_name(crops):
          return crops.annotate(name=F("bed__name"))
    `;
    assert.deepEqual(await findings({ ...DROP, 'garden/managers.py': manager }), [
      'warning dropped-column garden_crop.name @ garden/queries.py',
    ]);
  });
});
