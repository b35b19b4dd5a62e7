/** What a name alone says about a file or a folder. Paths use `/`, and letter case plays no part. */

export const MAX_FILE_BYTES = 1024 * 1024;
export const TOO_LARGE = 'larger than 1 MB';
export const MINIFIED = 'minified code';

const SECRET_FOLDER = /(?:^|\/)\.(?:env[^/]*|ssh|aws|gnupg|kube|azure|gcloud|password-store)(?:\/|$)/i;
const SECRET_FILE = new RegExp(
  [
    // Environment files and tools' logins.
    /\.env(?:\.(?:local|dev|development|test|staging|prod|production))?$/,
    /^(?:\.dev\.vars.*|\.flaskenv|\.npmrc|\.yarnrc(?:\.yml)?|\.pypirc|[._]netrc|\.pgpass|\.my\.cnf|\.htpasswd)$/,
    /^(?:\.dockercfg|\.s3cfg|\.boto|\.vault-token|\.sentryclirc|kubeconfig|auth\.json|local\.settings\.json)$/,
    /\.(?:tfvars(?:\.json)?|tfstate(?:\.backup)?|kubeconfig|ovpn|kdbx|secrets?)$/,
    // Keys and certificates.
    /\.(?:pem|key|crt|cer|cert|der|csr|p7b|p8|p12|pfx|jks|keystore|truststore|ppk|gpg|pgp|asc|jwk|mobileprovision)$/,
    /^(?:id_(?:rsa|dsa|ecdsa|ed25519)[\w-]*(?:\.pub)?|authorized_keys|known_hosts)$|_(?:rsa|ed25519)$/,
    // Databases and their dumps.
    /\.(?:dump|dmp|pgdump|bak|backup|rdb|bson|mdb|(?:sqlite3?|db3?)(?:-wal|-shm|-journal)?|sql\.(?:gz|bz2|xz|zip|zst))$/,
  ]
    .map((pattern) => pattern.source)
    .join('|'),
  'i',
);
const SECRET_WORD =
  /secret(?!ar|lint)|credential|passw(?:or)?d|service[-_.]?account|adminsdk|(?:api|private)[-_.]?key/i;
const FOLDER_OF_SECRETS = /(?:^|\/)[._]?(?:secrets?|credentials?|passwords)\//i;
const DATA_FILE =
  /^\.?[^.]+$|\.(?:json[c5l]?|ya?ml|toml|ini|cfg|conf|config|properties|txt|[ct]sv|xml|plist|enc|dat|xlsx?|local|old|orig)$/i;
const PROJECT_FILE = /^(?:package\.json|[tj]sconfig.*\.json|project\.json|pyproject\.toml|requirements.*\.txt)$/i;
/** The text of a mail or a page about passwords or signing in. */
const WORDING =
  /(?:^|\/)(?:templates\/.*\.txt|(?:locales?|i18n|translations|(?:messages|langs?)(?=\/[a-z]{2}(?:[-_]\w+)?\/))\/.*\.(?:json|ya?ml|properties))$/i;
const SQL_DUMP = /(?:dump|backup)s?(?:[^a-z][^/]*)?\.sql$|(?:^|\/)(?:dump|backup)s?\/[^/]+\.sql$/i;
const MIGRATION = /migrat|(?:^|\/)(?:v?\d+_[^/]*)?(?:create|add|alter|drop)[-_][^/]*$/i;

/** Whether a file is never opened. Source code is not, whatever it is called: `reset-password.service.ts`. */
export function isSecretPath(path: string): boolean {
  const name = path.slice(path.lastIndexOf('/') + 1);
  if (SECRET_FOLDER.test(path) || /(?:^|\/)\.docker\/config\.json$/i.test(path)) return true;
  if (SECRET_FILE.test(name)) return !(name.toLowerCase() === 'auth.json' && WORDING.test(path));
  if (WORDING.test(path)) return false;
  if (DATA_FILE.test(name)) return !PROJECT_FILE.test(name) && (SECRET_WORD.test(name) || FOLDER_OF_SECRETS.test(path));
  return SQL_DUMP.test(path) && !MIGRATION.test(path);
}

export function isSecretFolder(path: string): boolean {
  return SECRET_FOLDER.test(path);
}

const TOOL_FOLDER =
  /^(?:node_modules|bower_components|jspm_packages|__pycache__|__pypackages__|site-packages|.+\.egg-info|\.(?:git|hg|svn|jj|next|nuxt|output|svelte-kit|astro|angular|expo|docusaurus|turbo|nx|vercel|netlify|wrangler|serverless|sst|terraform|gradle|idea|history|cache|parcel-cache|yarn|pnpm-store|venv|tox|nox|nyc_output|vscode-test|dart_tool|(?:mypy|pytest|ruff)_cache))$/i;
const OUTPUT_FOLDER = /^(?:dist|build|out|target|coverage|htmlcov|storybook-static|vendors?|third[-_]party|pods)$/i;
const ALSO_DJANGO_APP = /^(?:vendors?|target|pods)$/i;
const PACKAGE_MARK =
  /^(?:package\.json|deno\.jsonc?|pyproject\.toml|setup\.py|go\.mod|cargo\.toml|composer\.json|gemfile|podfile|pom\.xml|build\.gradle(?:\.kts)?)$/i;

/** A folder that only tools fill, wherever it lies. */
export function isToolFolder(name: string): boolean {
  return TOOL_FOLDER.test(name);
}

/**
 * `build` or `vendor` is output at the top of a repository or a package, and among static assets.
 * Anywhere else it is a name like any other: a route, say. So is a shop's `vendor` beside Django's `manage.py`.
 */
export function isOutputFolder(path: string, namesBeside: () => readonly string[]): boolean {
  const parts = path.split('/');
  const name = parts.at(-1) ?? '';
  if (!OUTPUT_FOLDER.test(name) || (ALSO_DJANGO_APP.test(name) && namesBeside().includes('manage.py'))) return false;
  if (parts.length === 1 || /^(?:public|static|wwwroot)$/i.test(parts.at(-2) ?? '')) return true;
  return namesBeside().some(marksPackage);
}

export function marksPackage(fileName: string): boolean {
  return PACKAGE_MARK.test(fileName);
}
