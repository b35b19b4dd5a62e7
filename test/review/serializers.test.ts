import assert from 'node:assert/strict';
import { useSandbox } from '../tools/sandbox';
import { type Reviewable, reviewable } from './reviewing';

const GARDEN = {
  'requirements.txt': 'django\ndjangorestframework\n',
  'garden/__init__.py': '',
  'garden/settings.py': 'ROOT_URLCONF = "garden.urls"',
  'garden/models.py': `
    from django.db import models

    class Crop(models.Model):
        season = models.TextField()
  `,
  'garden/serializers.py': `
    from rest_framework import serializers
    from garden.models import Crop

    class CropSerializer(serializers.ModelSerializer):
        class Meta:
            model = Crop
            fields = "__all__"

    class BedSerializer(serializers.Serializer):
        crop = CropSerializer()
        soil = serializers.CharField()

    class SowingSerializer(serializers.Serializer):
        seed = serializers.CharField()
  `,
  'garden/urls.py': `
    from django.urls import path
    from rest_framework.response import Response
    from rest_framework.views import APIView
    from garden.serializers import BedSerializer, SowingSerializer

    class Beds(APIView):
        def get(self, request):
            return Response(BedSerializer(request.beds, many=True).data)

        def post(self, request):
            SowingSerializer(data=request.data).is_valid(raise_exception=True)

    urlpatterns = [path("beds", Beds.as_view())]
  `,
  'web/api.js': `
    import axios from 'axios';

    export const describe = async () => (await axios.get('/beds')).data.map((bed) => [bed.soil, bed.crop.season]);
    export const sow = (seed) => axios.post('/beds', { seed });
  `,
};

const GENERIC_VIEW = `
  from django.urls import path
  from rest_framework.generics import ListAPIView
  from rest_framework.permissions import IsAdminUser
  from garden.serializers import BedSerializer, SowingSerializer

  class Beds(ListAPIView):
      permission_classes = [IsAdminUser]
      serializer_class = BedSerializer

  urlpatterns = [path("beds", Beds.as_view())]
`;

describe("a review of REST framework's serializers", () => {
  const box = useSandbox();
  let garden: Reviewable;
  beforeEach(async () => (garden = await reviewable(box, GARDEN)));
  const inSerializers = (...edit) => garden.findings({ 'garden/serializers.py': edit });

  it('knows what they write, nested or taken from a model', async () => {
    assert.deepEqual(
      await inSerializers('soil = serializers.CharField(', 'soil = serializers.CharField(write_only=True'),
      ['error removed-field soil @ web/api.js'],
    );
    assert.deepEqual(await inSerializers('fields = "__all__"', 'exclude = ["season"]'), [
      'warning removed-field season @ web/api.js',
    ]);
    assert.deepEqual(await inSerializers('"__all__"', '["id", "season"]'), []);
  });

  it('lets a view pick its serializer and its permissions in a method', async () => {
    const { findings } = await reviewable(box, { ...GARDEN, 'garden/urls.py': GENERIC_VIEW });
    const inView = (...edit) => findings({ 'garden/urls.py': edit });
    const chooser =
      'serializer_class = SowingSerializer\n\n    def get_serializer_class(self):\n        return BedSerializer';
    assert.deepEqual(await inView('serializer_class = BedSerializer', chooser), []);
    assert.deepEqual(await inView('permission_classes = [IsAdminUser]', 'def get_permissions(self): return RULES'), [
      'warning lost-guard ANY /beds @ garden/urls.py',
    ]);
  });

  it('knows what they require', async () => {
    const seed = 'seed = serializers.CharField()';
    assert.deepEqual(await inSerializers(seed, `${seed}\n    depth = serializers.IntegerField()`), [
      'warning missing-input depth @ web/api.js',
    ]);
    assert.deepEqual(await inSerializers(seed, `${seed}\n    depth = serializers.IntegerField(default=2)`), []);
  });
});
