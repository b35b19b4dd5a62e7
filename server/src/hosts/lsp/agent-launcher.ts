import { writeLauncher } from '../../agents/launcher';
import type { Channel } from './channel';

/** The extension's folder changes with each update, so every start writes the launcher. */
export function keepLauncher(channel: Channel): void {
  try {
    writeLauncher();
  } catch (error) {
    channel.logError(error);
  }
}
