/** Keys whose value is more of the query, and no value of a column. */
export const CLAUSE =
  /^(where|data|select|orderBy|order|group|omit|attributes|columns|create|update|set|values|defaults|fields|update_fields|by|distinct|having|cursor|_(min|max|sum|avg)|AND|OR|NOT|\$(set|setOnInsert|unset|push|pull|addToSet|and|or|inc|match))$/;
/** Functions whose arguments are more of the query, or name a column in text. */
export const TAKES_NAMES =
  /^((and|or)_?|F|SearchVector|Sum|Avg|Min|Max|Count|col|create|build|Lower|Upper|Length|Coalesce|Concat|Cast|Case|Trunc\w*|Extract[A-Z]\w*)$/;
/** Django's methods whose keywords give new names to expressions. */
export const GIVES_ALIASES = /^a?(annotate|aggregate|alias)$/;
/** The keys of an object that these are given name their results: `select({ total: sum })`. */
export const NAMES_RESULTS = /^(select(Distinct)?|returning|count|sum|avg|min|max)$/;
/** After a column's name, these take values. */
export const COMPARES =
  /^((and|or)?([wW]here|[hH]aving)(Not)?(In|Between|I?Like)?|update|set|n?eq|[lg]te?|i?like|is|in|contains)$/;
/** Mongoose's, which follow a `where` that names the field. */
export const TAKES_VALUE = /^(equals|ne|n?in|[lg]te?|regex)$/;
/** The stages of a pipeline that make new fields. */
export const MAKES_FIELDS = /^\$(group|addFields|project)$/;
/** These may name what `.as()` has named. */
export const TAKES_RESULTS = /order|group|having/i;
export const TAKES_ROW_CALLBACK = /^find|^((and|or)W|w)here$|^orderBy$/;
export const JOINS_CLAUSES = /^Op\.(and|or|not)$/;
