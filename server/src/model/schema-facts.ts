/** What a schema file (SQL, Prisma) says about tables. */
export type SchemaFacts = Record<string, unknown>;
