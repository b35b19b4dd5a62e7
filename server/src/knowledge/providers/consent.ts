import { join } from 'node:path';
import type { Project, StateLocation } from '../../model/project';
import type { AnalysisProvider, ReflectionProvider } from '../../model/providers';
import { writeFileAtomic } from '../../platform/atomic-file';
import { readTextIfPresent } from '../../platform/files';
import { formatStateFile, parseJsonObject, refuseNewerFormat } from '../../platform/state-format';
import { appendHistory } from '../../store/history';

/** A repository can ask for a provider. Only its user can allow one, and that is kept outside the repository. */
const consentPath = ({ recordsDir }: StateLocation): string => join(recordsDir, 'consent.json');

export const NO_CONSENT =
  'The configuration asks for the anthropic provider, and nothing was sent. To let it send redacted parts of this code to Anthropic, run `ai-context analysis allow`.';

export function hasConsent(state: StateLocation): boolean {
  const file = parseJsonObject(readTextIfPresent(consentPath(state)));
  refuseNewerFormat(file, consentPath(state));
  return Array.isArray(file?.providers) && file.providers.includes('anthropic');
}

export function setConsent(state: StateLocation, allowed: boolean): void {
  if (hasConsent(state) === allowed) return;
  writeFileAtomic(consentPath(state), formatStateFile({ providers: allowed ? ['anthropic'] : [] }), { durable: true });
  appendHistory(state, { event: allowed ? 'provider-allowed' : 'provider-revoked', provider: 'anthropic' });
}

/** The user's choice beats the repository's. */
export function modelOf(project: Project): string | undefined {
  return process.env.AI_CONTEXT_MODEL?.trim() || project.config.analysis.model;
}

/** Undefined unless the user has allowed them for this project. */
export async function allowedProviders(
  project: Project,
  state: StateLocation,
): Promise<{ analysis: AnalysisProvider; reflection: ReflectionProvider } | undefined> {
  if (!hasConsent(state)) return undefined;
  const { AnthropicAnalysisProvider, AnthropicReflectionProvider } = await import('./anthropic');
  const options = { model: modelOf(project) };
  return { analysis: new AnthropicAnalysisProvider(options), reflection: new AnthropicReflectionProvider(options) };
}
