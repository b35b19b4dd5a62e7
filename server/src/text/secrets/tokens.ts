/** Credentials that their form gives away. Each starts at a word boundary. */
const TOKEN_FORMS: Record<string, RegExp> = {
  aws: /(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b/,
  github: /gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,}/,
  gitlab: /gl(?:pat|ptt|rt|dt|cbt|soat)-[\w.-]{20,}/,
  slack: /x(?:ox[abeoprs]|app)-[\w-]{10,}/,
  slackWebhook: /hooks\.slack\.com\/(?:services|workflows|triggers)\/[A-Za-z0-9/]{20,}/,
  discordWebhook: /discord(?:app)?\.com\/api\/webhooks\/\d+\/[\w-]{30,}/,
  stripe: /[sr]k_(?:live|test|prod)_[A-Za-z0-9]{10,}|whsec_[A-Za-z0-9+/=]{20,}/,
  anthropic: /sk-ant-[\w-]{16,}/,
  openAi: /sk-(?:proj|svcacct|admin|or-v1)-[\w-]{20,}|sk-[A-Za-z0-9]{20,}/,
  google: /AIza[\w-]{30,}|GOCSPX-[\w-]{20,}|ya29\.[\w.-]{20,}/,
  npm: /npm_[A-Za-z0-9]{30,}/,
  pypi: /pypi-AgE[\w-]{30,}/,
  rubygems: /rubygems_[a-f0-9]{48}/,
  dockerHub: /dckr_(?:pat|oat)_[\w-]{20,}/,
  sendGrid: /SG\.[\w-]{16,}\.[\w-]{16,}/,
  mailgun: /key-[a-f0-9]{32}\b/,
  brevo: /xkeysib-[\w-]{40,}/,
  twilio: /SK[a-f0-9]{32}\b/,
  shopify: /shp(?:at|ca|pa|ss)_[a-fA-F0-9]{32}/,
  square: /sq0(?:atp|csp)-[\w-]{20,}/,
  digitalOcean: /do[opr]_v1_[a-f0-9]{60,}/,
  huggingFace: /hf_[A-Za-z0-9]{30,}/,
  groq: /gsk_[A-Za-z0-9]{40,}/,
  xAi: /xai-[A-Za-z0-9]{40,}/,
  perplexity: /pplx-[A-Za-z0-9]{40,}/,
  replicate: /r8_[A-Za-z0-9]{30,}/,
  databricks: /dapi[a-f0-9]{32}/,
  linear: /lin_api_[A-Za-z0-9]{30,}/,
  notion: /ntn_[A-Za-z0-9]{40,}|secret_[A-Za-z0-9]{43}\b/,
  postman: /PMAK-[a-f0-9-]{40,}/,
  atlassian: /ATATT3[\w=-]{40,}/,
  figma: /figd_[\w-]{30,}/,
  sentry: /sntry[su]_[\w+/=]{40,}/,
  grafana: /glsa_\w{30,}|glc_[\w+/=]{30,}/,
  newRelic: /NRAK-[A-Z0-9]{27}/,
  vault: /hv[sbr]\.[\w-]{24,}/,
  doppler: /dp\.(?:pt|st|sa|ct)\.[\w.-]{40,}/,
  supabase: /sbp_[a-f0-9]{40}|sb_secret_[\w-]{20,}/,
  planetScale: /pscale_(?:tkn|pw|oauth)_[\w.=-]{30,}/,
  tailscale: /tskey-[a-z]+-[\w-]{20,}/,
  onePassword: /ops_eyJ[\w+/=-]{40,}/,
  age: /AGE-SECRET-KEY-1[A-Z0-9]{50,}/,
  telegram: /\d{8,10}:AA[\w-]{33}/,
  jwt: /eyJ[\w-]{8,2000}\.eyJ[\w-]{4,}\.[\w-]*/,
};

/** No token is shorter. */
export const SHORTEST_TOKEN = 15;

let combined: RegExp | undefined;

/** Global, so use it with `replace` or `search`. */
export function tokenPattern(): RegExp {
  if (combined) return combined;
  const forms = Object.values(TOKEN_FORMS).map((form) => form.source);
  // In JSON logs a token may follow an escaped line end.
  return (combined = new RegExp(String.raw`(?:\b|(?<=\\[nrt]))(?:${forms.join('|')})`, 'g'));
}
