import type { Framework } from '../framework';
import { djangoMigrations } from './migrations';
import { djangoQueries } from './queries';
import { djangoRest } from './rest-framework';
import { djangoUrls } from './urls';

export const django: Framework[] = [djangoUrls, djangoRest, djangoQueries, djangoMigrations];
