import assert from 'node:assert/strict';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

const FASTAPI = {
  'requirements.txt': 'fastapi\nsqlalchemy\npydantic\n',
  'models.py': `
    from sqlalchemy import Column, ForeignKey, Integer, String
    from sqlalchemy.orm import declarative_base, relationship

    Base = declarative_base()

    class Shelf(Base):
        __tablename__ = 'shelves'
        id = Column(Integer, primary_key=True)
        label = Column(String)
        pots = relationship('Pot', order_by='Pot.height')

        @property
        def pot_count(self):
            return len(self.pots)

    class Pot(Base):
        __tablename__ = 'pots'
        id = Column(Integer, primary_key=True)
        height = Column(Integer)
        glaze = Column(String)
        shelf_id = Column(ForeignKey('shelves.id'))
  `,
  'schemas.py': `
    from pydantic import BaseModel, Field, field_validator

    class ShelfOut(BaseModel):
        label: str
        pot_count: int

    class PotOut(BaseModel):
        glaze: str

    class Order(BaseModel):
        remark: str

        @field_validator('remark')
        def trimmed(cls, value):
            return value.strip()
  `,
  'main.py': `
    from fastapi import FastAPI
    from sqlalchemy.orm import Session

    from models import Shelf
    from schemas import ShelfOut

    app = FastAPI()

    @app.get('/shelves', response_model=list[ShelfOut])
    def shelves(db: Session):
        return db.query(Shelf).all()
  `,
};

describe("Pydantic's models", () => {
  const box = useSandbox();

  it('need the columns and properties of the rows that fill them', async () => {
    const { findings } = await reviewable(box, FASTAPI);
    assert.deepEqual(await findings({ 'models.py': ['label =', 'title ='] }), [
      'error dropped-column shelves.label @ schemas.py',
    ]);
    assert.deepEqual(await findings({ 'models.py': ['pot_count', 'size'] }), [
      'error broken-reference pot_count @ schemas.py',
    ]);
    assert.deepEqual(await findings({ 'models.py': ['glaze =', 'finish ='] }), [
      'warning dropped-column pots.glaze @ schemas.py',
    ]);
  });

  it('may take a renamed column under an alias', async () => {
    const { findings } = await reviewable(box, FASTAPI);
    const aliased = ['label: str', "label: str = Field(validation_alias='title')"];
    assert.deepEqual(await findings({ 'models.py': ['label =', 'title ='], 'schemas.py': aliased }), []);
  });

  it('may be given a lost property by the handler', async () => {
    const { findings } = await reviewable(box, FASTAPI);
    const counted =
      'found = db.query(Shelf).all()\n    for shelf in found:\n        shelf.pot_count = shelf.size\n    return found';
    assert.deepEqual(
      await findings({ 'models.py': ['pot_count', 'size'], 'main.py': ['return db.query(Shelf).all()', counted] }),
      [],
    );
  });

  it('need the fields that their validators name', async () => {
    const { findings } = await reviewable(box, FASTAPI);
    assert.deepEqual(await findings({ 'schemas.py': ['remark: str', 'note: str'] }), [
      'error broken-reference remark @ schemas.py',
    ]);
    assert.deepEqual(await findings({ 'schemas.py': ['remark', 'note'] }), []);
  });
});

describe("SQLAlchemy's relationships", () => {
  const box = useSandbox();

  it('need the columns that their options spell', async () => {
    const { findings } = await reviewable(box, FASTAPI);
    assert.deepEqual(await findings({ 'models.py': ['height =', 'size ='] }), [
      'error dropped-column pots.height @ models.py',
    ]);
  });
});

describe("REST framework's serializers", () => {
  const box = useSandbox();

  const FILES = {
    'requirements.txt': 'django\ndjangorestframework\n',
    'shop/__init__.py': '',
    'shop/models.py': `
      from django.db import models

      class Buyer(models.Model):
          name = models.TextField()

      class Order(models.Model):
          buyer = models.ForeignKey(Buyer, on_delete=models.CASCADE)

          @property
          def total_price(self):
              return 0
    `,
    'shop/serializers.py': `
      from rest_framework import serializers

      from .models import Order

      class OrderSerializer(serializers.ModelSerializer):
          buyer_name = serializers.CharField(source='buyer.name')

          class Meta:
              model = Order
              fields = ['id', 'total_price', 'buyer_name']
    `,
  };

  it('need the properties that they list, and the columns of their sources', async () => {
    const { findings } = await reviewable(box, FILES);
    assert.deepEqual(await findings({ 'shop/models.py': ['total_price', 'amount'] }), [
      'error broken-reference total_price @ shop/serializers.py',
    ]);
    assert.deepEqual(await findings({ 'shop/models.py': ['name =', 'title ='] }), [
      'error dropped-column shop_buyer.name @ shop/serializers.py',
    ]);
  });

  it('may declare the old name as a field of their own', async () => {
    const { findings } = await reviewable(box, FILES);
    const declared = [
      '    buyer_name =',
      "    total_price = serializers.IntegerField(source='amount')\n    buyer_name =",
    ];
    assert.deepEqual(
      await findings({ 'shop/models.py': ['total_price', 'amount'], 'shop/serializers.py': declared }),
      [],
    );
  });
});
