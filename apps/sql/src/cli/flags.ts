export interface Flag {
  readonly help: string;
  /** What its value is called in the help. A flag without one is a switch. */
  readonly value?: string;
  readonly aliases?: readonly string[];
  /** An ignored flag changes nothing here, and a refused one is an error. `help` says why. */
  readonly status?: "ignored" | "refused";
}

/** By name, without dashes. */
export type Flags = Readonly<Record<string, Flag>>;

/** Flags with no effect, written as `name` or `name VALUE`. */
export function ignored(reason: string, ...flags: string[]): Flags {
  return Object.fromEntries(
    flags
      .map((flag) => flag.split(" "))
      .map(([name, value]) => [name!, { help: reason, status: "ignored", ...(value && { value }) }]),
  );
}

export function refused(reason: string, ...names: string[]): Flags {
  return Object.fromEntries(names.map((name) => [name, { help: reason, status: "refused" }]));
}

/** Every tool has these. `-D KEY=VALUE` is read apart. */
export const GENERIC_FLAGS: Flags = {
  fs: { value: "URL", help: "The file system of paths with no scheme, such as hdfs://namenode:8020" },
  "plugins-path": { value: "DIRS", help: "More folders that hold plugins" },
  verbose: { help: "Log the statements that read rows" },
  help: { aliases: ["h"], help: "Show this help" },
  ...ignored("there is no MapReduce job", "jt HOST", "libjars JARS", "files FILES", "archives FILES"),
  ...refused("set HADOOP_CONF_DIR, or give its settings with -D", "conf"),
};

/** Those of every tool that connects to a database. */
export const COMMON_FLAGS: Flags = {
  connect: { value: "URL", help: "The database's JDBC URL" },
  username: { value: "NAME", help: "The user to log in as" },
  password: { value: "TEXT", help: "The password. Prefer -P or --password-file" },
  P: { help: "Ask for the password" },
  "password-file": { value: "PATH", help: "A file that holds the password" },
  "connection-param-file": { value: "FILE", help: "A .properties file of JDBC properties" },
  schema: { value: "NAME", help: "The schema of the tables. It may also follow --" },
  ...GENERIC_FLAGS,
  ...ignored("the URL chooses the connector", "driver CLASS", "connection-manager CLASS"),
  ...ignored(
    "there is no MapReduce job",
    "hadoop-home DIR",
    "hadoop-mapred-home DIR",
    "mapreduce-job-name NAME",
    "skip-dist-cache",
    "throw-on-error",
  ),
  ...ignored("files are staged beside their target", "temporary-rootdir DIR"),
  ...ignored(
    "rows are read from a snapshot",
    "relaxed-isolation",
    "metadata-transaction-isolation-level LEVEL",
  ),
  ...ignored("names are always quoted", "oracle-escaping-disabled BOOLEAN"),
  ...refused("Hadoop's credential stores cannot be read; use --password-file", "password-alias"),
};

export const MAPPERS_FLAG: Flags = {
  "num-mappers": { value: "N", aliases: ["m"], help: "How many parts to work on at once; by default, 4" },
};

/** Of the record class that Sqoop generates. */
export const CLASS_FLAGS: Flags = {
  "class-name": { value: "NAME", help: "The name of a row's class, record or type" },
  "package-name": { value: "NAME", help: "The package of a row's class or record" },
  "map-column-java": { value: "COLUMN=TYPE,...", help: "Treat columns as String, Integer, Long, Double..." },
  ...ignored("no Java is compiled", "bindir DIR", "outdir DIR", "escape-mapping-column-names BOOLEAN"),
  ...refused("a class of your own cannot be run; give its delimiters and --class-name", "jar-file"),
};

export const HCATALOG_FLAGS: Flags = refused(
  "there is no HCatalog or ORC; use --hive-import to load a table, and --export-dir to read one",
  "hcatalog-table",
  "hcatalog-database",
  "hcatalog-home",
  "hcatalog-partition-keys",
  "hcatalog-partition-values",
  "hcatalog-storage-stanza",
  "create-hcatalog-table",
  "drop-and-create-hcatalog-table",
);
