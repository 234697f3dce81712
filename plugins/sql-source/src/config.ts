import { field, z } from "@millrace/core";
import { schemeOf } from "@millrace/sql-connector";

/** The keys are those of Keedio's SQL source for Flume, with shorter names beside them. */
export function configFor(format: "json" | "csv") {
  return z
    .object({
      url: field
        .parsed(
          {
            syntax: "text",
            shape: "JDBC URL",
            secret: true,
            aliases: ["hibernate.connection.url", "connection.url"],
          },
          (url) => {
            schemeOf(url);
            return url;
          },
        )
        .describe("The database."),
      user: field
        .text()
        .optional()
        .meta({ aliases: ["hibernate.connection.user", "hibernate.connection.username"] })
        .describe("The user to log in as."),
      password: field
        .text()
        .optional()
        .meta({ secret: true, aliases: ["hibernate.connection.password"] })
        .describe("The password."),
      table: field.text().optional().describe("The table or view to read."),
      columns: field
        .text()
        .default("*")
        .meta({ aliases: ["columns.to.select"] })
        .describe("What to select from the table, in SQL."),
      query: field
        .text()
        .optional()
        .meta({ aliases: ["custom.query"] })
        .describe("A `SELECT` to read instead. `$@$` in it is the last value read."),
      checkColumn: field
        .text()
        .optional()
        .meta({ aliases: ["incremental.column.name"] })
        .describe(
          "The rising number or time. By default, the table's primary key or the query's first column.",
        ),
      startAfter: field
        .text()
        .optional()
        .meta({ aliases: ["start.from", "incremental.value"] })
        .describe("With no saved position, read only the rows above this value. 0 is all rows."),
      pollInterval: field
        .integer({ min: 1 })
        .default(format === "csv" ? 10_000 : 1000)
        .meta({ aliases: ["run.query.delay"] })
        .describe("Milliseconds between polls that find nothing."),
      maxRows: field
        .integer({ min: 1 })
        .default(10_000)
        .meta({ aliases: ["max.rows"] })
        .describe("Rows in one query, and any that tie with the last."),
      format: field
        .choice("json", "csv")
        .default(format)
        .meta({ exact: true })
        .describe("How a row becomes a body."),
      "delimiter.entry": field.text().default(",").describe("For `csv`: what separates values."),
      "enclose.by.quotes": field
        .boolean()
        .default(true)
        .describe("For `csv`: quote every value. Otherwise only one that needs it."),
      "status.file.path": field
        .path()
        .default("/var/lib/flume")
        .describe("The folder of `status.file.name`."),
      "status.file.name": field
        .text()
        .optional()
        .describe(
          "Where Keedio's source kept its position. If that file exists, a first start needs `startAfter`.",
        ),
      "batch.size": field.ignored("Rows are emitted as they arrive."),
      "read.only": field.ignored("It only reads."),
      "default.charset.resultset": field.ignored("Bodies are UTF-8."),
      "hibernate.*": field.ignored("There is no Hibernate."),
    })
    .check(({ value, issues }) => {
      if (value.table === undefined && value.query === undefined)
        issues.push({
          code: "custom",
          message: "is required, unless there is a query",
          input: undefined,
          path: ["table"],
        });
    });
}

export type Config = z.output<ReturnType<typeof configFor>>;
