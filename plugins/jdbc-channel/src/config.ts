import { expandPath, field, z } from "@millrace/core";

const SCHEMES = /^jdbc:(sqlite|postgres|postgresql|mysql|mariadb|derby(?!:(\/\/|memory:))):/;

/** Flume also reads each key with its package's name in front. */
const old = (key: string) => ({ aliases: [`org.apache.flume.channel.jdbc.${key}`] });
const ignored = (key: string, reason: string) =>
  field.ignored(reason).meta({ ...old(key), shape: "ignored" });

export const config = z
  .object({
    "driver.url": field
      .parsed(
        { syntax: "text", shape: "JDBC URL", secret: true, exact: true, ...old("driver.url") },
        (url) => {
          if (!SCHEMES.test(url))
            throw new Error("must start with jdbc:sqlite:, jdbc:postgresql: or jdbc:mysql:");
          return url;
        },
      )
      .optional()
      .describe("The database. By default, an SQLite file in the channel's state directory."),
    "db.type": field
      .word()
      .optional()
      .meta(old("db.type"))
      .describe("Any but `DERBY` or `SQLITE` needs `driver.url`, which decides."),
    "db.username": field.text().optional().meta(old("db.username")).describe("The user to log in as."),
    "db.password": field
      .text()
      .optional()
      .meta({ secret: true, ...old("db.password") })
      .describe("The password."),
    "connection.properties.file": field
      .path()
      .optional()
      .meta(old("connection.properties.file"))
      .describe("A `.properties` file of JDBC properties."),
    "create.schema": field
      .boolean()
      .default(true)
      .meta(old("create.schema"))
      .describe("Create the two tables if they are missing."),
    "maximum.capacity": field
      .integer({ min: 0 })
      .default(0)
      .meta(old("maximum.capacity"))
      .describe("The most events that it holds. 0 is no limit."),
    "keep-alive": field
      .integer({ min: 0 })
      .default(3)
      .describe("Seconds that a put waits for room before the channel counts as full."),
    queue: field
      .parsed({ syntax: "word", shape: "text", exact: true }, (name) => {
        if (name.length > 190) throw new Error("must be at most 190 characters");
        return name;
      })
      .optional()
      .describe("Its name in the database, which no other agent may use. By default, the channel's name."),
    takeOver: field
      .boolean()
      .default(false)
      .describe(
        "Take the queue and its events from the agent that last had it, as after losing that agent's disk.",
      ),
    "driver.class": ignored("driver.class", "The URL chooses the connector."),
    "create.index": ignored("create.index", "The tables have only their primary keys."),
    "create.foreignkey": ignored("create.foreignkey", "The tables have only their primary keys."),
    "transaction.isolation": ignored("transaction.isolation", "Only this channel touches its rows."),
    "maximum.connections": ignored("maximum.connections", "It uses one."),
    "sysprop.*": ignored("sysprop.*", "There is no JVM."),
  })
  .check(({ value, issues }) => {
    if (value["driver.url"] === undefined && !/^(derby|sqlite)$/i.test(value["db.type"] ?? "sqlite"))
      issues.push({
        code: "custom",
        message: "is required with this db.type",
        input: undefined,
        path: ["driver.url"],
      });
  });

export type Config = z.output<typeof config>;

/** The file that stands in for an embedded Derby database, on the disk that was chosen for that. */
export function sqlitePathOf(derbyUrl: string): string {
  return `${expandPath(derbyUrl.replace(/^jdbc:derby:(directory:)?|;.*/g, ""))}.sqlite`;
}
