import type { Framework } from '../framework';
import { channels } from './channels';
import { djangoCommands } from './commands';
import { handedRows } from './handed-rows';
import { djangoMigrations } from './migrations';
import { djangoQueries } from './queries';
import { requestUser } from './request-user';
import { djangoRest } from './rest-framework';
import { djangoSerializers } from './saving';
import { djangoSettings } from './settings';
import { djangoUrls } from './urls';

export const django: Framework[] = [
  djangoSettings,
  requestUser,
  djangoUrls,
  djangoRest,
  djangoQueries,
  handedRows,
  djangoSerializers,
  channels,
  djangoCommands,
  djangoMigrations,
];
