import type { Framework } from '../framework';
import { navigation } from './navigation';
import { screens } from './screens';

export const uiRouters: Framework[] = [screens, navigation];
