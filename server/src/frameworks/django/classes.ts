import { dependsOn } from '../../model/dependencies';
import {
  type ClassValue,
  definitionOf,
  type Evaluator,
  externalBases,
  type ExternalValue,
  is,
  type Layer,
  plainText,
  moduleNamed,
  type Value,
} from '../api';
import { ancestry, ownValue } from '../shared/tables/reading/classes';
import { externalsOf, libraryName } from '../shared/tables/reading/values';

const USER = 'password last_login';
const PERMISSIONS = 'is_superuser';

/** The columns of abstract models that libraries provide. */
export const LIBRARY_COLUMNS = new Map([
  ['Model', ''],
  ['AbstractBaseUser', USER],
  ['PermissionsMixin', PERMISSIONS],
  ['AbstractUser', `${USER} ${PERMISSIONS} username first_name last_name email is_staff is_active date_joined`],
  ['TimeStampedModel', 'created modified'],
  ['SoftDeleteModel', 'deleted_at restored_at transaction_id'],
  ['MP_Node', 'path depth numchild'],
  ['MPTTModel', 'lft rght tree_id level'],
  ['PolymorphicModel', 'polymorphic_ctype_id'],
]);

/** The names of the libraries' model classes that a class descends from; none when it is no model. */
export function modelBases(evaluator: Evaluator, value: ClassValue): string[] {
  const bases = externalBases(evaluator, value);
  const listed = bases.flatMap((base) => {
    const name = libraryName(base) ?? '';
    return LIBRARY_COLUMNS.has(name) && (name !== 'Model' || base.package === 'django') ? [name] : [];
  });
  if (listed.length > 0 || bases.length === 0) return listed;
  // Another library's base class is a model if fields are declared on top of it.
  const declaresField = ({ class: { facts, closure } }: Layer): boolean =>
    facts.members.some(
      ({ kind, value: expr = null, symbol }) =>
        kind === 'field' &&
        symbol !== undefined &&
        typeof expr === 'object' &&
        expr?.kind === 'call' &&
        externalsOf(evaluator.evaluate(expr, closure)).some(isModelField),
    );
  return ancestry(evaluator, value).some(declaresField) ? ['Model'] : [];
}

function isModelField({ module, path }: ExternalValue): boolean {
  return /^django\.db\b.*(Field|ForeignKey)\(\)$/.test(`${module}.${path}`);
}

/** An option of the class's own `Meta`. */
export function metaOption(evaluator: Evaluator, model: ClassValue, name: string): Value | undefined {
  const meta = ownValue(evaluator, model, 'Meta');
  return is(meta, 'class') ? ownValue(evaluator, meta, name) : undefined;
}

/** A mixin whose base is `Model if TYPE_CHECKING else object`. */
export function isModelOnlyForTypes(evaluator: Evaluator, { facts, closure }: ClassValue): boolean {
  return facts.extends.every((base) => {
    const named = typeof base === 'object' && base?.kind === 'instance' ? base.of : base;
    const { expr, frame } = definitionOf(evaluator, named, closure);
    return (
      typeof expr === 'object' && expr?.kind === 'conditional' && frame.file.lastNameOf(expr.test) === 'TYPE_CHECKING'
    );
  });
}

/** The name of a library's model with a table of its own that a class extends. */
export function libraryParentOf(evaluator: Evaluator, value: ClassValue): string | undefined {
  const bases = externalBases(evaluator, value).map((base) => `${base.package} ${libraryName(base)}`);
  return bases.find((it) => /^(wagtail Page|django (Group|User|Site))$/.test(it))?.split(' ')[1];
}

export function isConcrete(evaluator: Evaluator, value: ClassValue): boolean {
  return (
    modelBases(evaluator, value).length > 0 &&
    !isModelOnlyForTypes(evaluator, value) &&
    ['abstract', 'proxy'].every((name) => metaOption(evaluator, value, name) !== true)
  );
}

/** The folder that holds `models`, unless `Meta` or the app's configuration gives a label. */
export function appLabel(evaluator: Evaluator, model: ClassValue): string {
  const given = plainText(metaOption(evaluator, model, 'app_label'));
  if (given) return given;
  const parts = model.file.path.replace(/\.pyi?$/, '').split('/');
  const end = parts.includes('models') ? parts.lastIndexOf('models') : parts.length - 1;
  const apps = moduleNamed(evaluator, model.file, `${'.'.repeat(parts.length - end)}apps`);
  const file = is(apps, 'module') ? apps.file : undefined;
  if (file) evaluator.dependOn(dependsOn.layout(file.key));
  const labels = file?.code.classes.map(({ name }) => {
    const config = evaluator.member(apps, name);
    return is(config, 'class') ? plainText(ownValue(evaluator, config, 'label')) : undefined;
  });
  return labels?.find(Boolean) ?? parts[end - 1] ?? model.file.repo;
}

/** The names of the library classes that a class derives from. */
export function baseNames(evaluator: Evaluator, value: ClassValue): string[] {
  return externalBases(evaluator, value).map(({ parent }) => parent?.name ?? '');
}
