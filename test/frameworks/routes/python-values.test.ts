import assert from 'node:assert/strict';
import { questionsAbout } from '../../tools/questions';
import { useSandbox } from '../../tools/sandbox';

const APPLICATIONS = { fastapi: 'from fastapi import FastAPI as App', flask: 'from flask import Flask as App' };

describe("a Python route's path", () => {
  const box = useSandbox();

  for (const [library, imported] of Object.entries(APPLICATIONS))
    it(`is worked out from enums, settings and dataclasses, where ${library}'s decorator is applied by hand`, async () => {
      const { entries } = await questionsAbout(box, {
        'requirements.txt': library,
        'app.py': `
          from dataclasses import dataclass
          from enum import Enum
          from urllib.parse import urljoin

          from decouple import config
          ${imported}
          from pydantic import Field
          from pydantic_settings import BaseSettings

          class Crop(str, Enum):
              BEANS = "beans"
              PEAS = "peas"

          class Settings(BaseSettings):
              prefix: str = Field(default="/field")

          @dataclass
          class Page:
              path: str
              view: object

          def show():
              pass

          app = App()
          for crop in Crop:
              app.get(f"/crops/{crop.value}")(show)
          for page in [Page("/shed", show), Page(view=show, path="/barn")]:
              getattr(app, "post")(page.path)(page.view)
          app.get(Settings().prefix + "/size")(show)
          app.get(config("PREFIX", default="/orchard") + "/size")(show)
          app.get(urljoin("/pond/depth", "size"))(show)
        `,
      });
      assert.deepEqual(await entries(), [
        'GET /crops/beans',
        'GET /crops/peas',
        'GET /field/size',
        'GET /orchard/size',
        'GET /pond/size',
        'POST /barn',
        'POST /shed',
      ]);
    });
});
