import type { CallOptions } from '../model/progress';
import { CorruptIndexError } from '../store/working-index/document-store';
import { validate } from './operation';
import { type InputOf, loadOperation, type OperationName, type OutputOf } from './operations';
import { locate, Session, type SessionOptions } from './session';
import { redactStateIfDue } from './session/redact-state';

/** A session that runs operations by name. Every host talks to the product through this. */
export class Engine extends Session {
  /** `folder` is any folder inside the project. Nothing is written. */
  static async open(folder: string, options: SessionOptions = {}): Promise<Engine> {
    return new Engine(folder, options, await locate(folder, options));
  }

  /** Validates the input and runs the operation. */
  async run<Name extends OperationName>(
    name: Name,
    input: InputOf<Name>,
    call: CallOptions = {},
  ): Promise<OutputOf<Name>> {
    const operation = await loadOperation(name);
    const checked = validate(name, operation.input, input);
    await this.reloadProject();
    if (this.configError && name !== 'doctor') throw this.configError;
    // An operation that needs the state says itself what is wrong with it.
    const state = await this.findState().catch(() => undefined);
    const wasRedacted = state !== undefined && (await redactStateIfDue(this.project, state));
    const output = await operation.run(this, checked, call).catch(async (error: unknown) => {
      if (!(error instanceof CorruptIndexError)) throw error;
      // Damage shows only when the damaged part is read, and operations read before they write.
      await this.update({ rebuild: true }, call);
      return operation.run(this, checked, call);
    });
    if (wasRedacted) await this.flushViews(call);
    return output as OutputOf<Name>;
  }

  /** Writes the JSON views of the index. A long-lived host calls it when idle. */
  async flushViews(call: CallOptions = {}): Promise<void> {
    const { publish } = await import('./session/publish');
    await publish(this, await this.index(call), call);
  }
}
