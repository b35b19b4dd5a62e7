import assert from 'node:assert/strict';
import { questionsAbout } from '../../tools/questions';
import { useSandbox } from '../../tools/sandbox';

describe("a row's relation that is read as an attribute", () => {
  const box = useSandbox();

  it('may read the related table in SQLAlchemy', async () => {
    const { callers } = await questionsAbout(box, {
      'requirements.txt': 'sqlalchemy',
      'garden.py': `
        from sqlalchemy import Column, ForeignKey, Integer
        from sqlalchemy.orm import declarative_base, relationship

        Base = declarative_base()

        class Bed(Base):
            __tablename__ = "beds"
            id = Column(Integer, primary_key=True)
            plants = relationship("Plant")

        class Plant(Base):
            __tablename__ = "plants"
            bed_id = Column(ForeignKey("beds.id"), primary_key=True)

        def crowding(bed: Bed):
            return len(bed.plants)

        def label(bed: Bed):
            return bed.id
      `,
    });
    assert.deepEqual(await callers('table:plants'), ['garden.py:16?']);
  });

  it('may read the related table in Django', async () => {
    const { callers } = await questionsAbout(box, {
      'requirements.txt': 'django',
      'garden/models.py': `
        from django.db import models

        class Bed(models.Model):
            name = models.TextField()

        class Plant(models.Model):
            bed = models.ForeignKey(Bed, on_delete=models.PROTECT)

            def place(self):
                return self.bed.name

            def key(self):
                return self.bed_id
      `,
    });
    assert.deepEqual(await callers('table:garden_bed'), ['garden/models.py:10?']);
  });
});
