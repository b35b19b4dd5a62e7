import type { Framework } from '../framework';
import { navigation } from './navigation';
import { screens } from './screens';
import { vuePages } from './vue-pages';

export const uiRouters: Framework[] = [screens, vuePages, navigation];
