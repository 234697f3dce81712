import { field, z } from "@millrace/core";
import { defineFileSystem, locationFields } from "@millrace/files";
import { clientTlsFields } from "@millrace/tls";
import { HdfsFileSystem } from "./hdfs-file-system.ts";

function parseAddresses(text: string): string[] {
  const addresses = text.split(/[\s,]+/).filter(Boolean);
  if (addresses.length === 0 || addresses.some((each) => !/^(https?:\/\/|(?!.*:\/\/))[^@?#]+$/i.test(each)))
    throw new Error("must be one or more addresses such as http://namenode:9870, with no user or query");
  return addresses;
}

const { ssl: _, ...tlsFields } = clientTlsFields();

const config = z
  .object({
    ...locationFields(),
    httpAddress: field
      .parsed({ syntax: "word", shape: "URLs" }, parseAddresses)
      .optional()
      .describe("The web address of each NameNode, or of HttpFS or Knox. It overrides Hadoop's XML files."),
    hadoopConfDir: field
      .path()
      .optional()
      .describe("Where `core-site.xml` and `hdfs-site.xml` are, instead of `HADOOP_CONF_DIR`."),
    user: field.word().optional().describe("The user, instead of `HADOOP_USER_NAME` or the process's own."),
    password: field
      .text()
      .meta({ secret: true, syntax: "text", shape: "text" })
      .optional()
      .describe("The password of `user` at a Knox gateway."),
    proxyUser: field.word().optional().describe("Act as this user."),
    kerberosPrincipal: field.word().optional().describe("`_HOST` in it stands for this machine's full name."),
    kerberosKeytab: field.path().optional().describe("The keytab of that principal."),
    delegationTokenFile: field
      .path()
      .optional()
      .describe("A file with a delegation token's `urlString`. It is read again when the token is refused."),
    callTimeout: field
      .integer({ min: 0 })
      .default(60_000)
      .describe("Milliseconds for which a server may keep a call waiting; 0 is no limit."),
    ...tlsFields,
  })
  .check(({ value, issues }) => {
    const refuse = (key: string, message: string) =>
      issues.push({ code: "custom", message, input: undefined, path: [key] });
    if (value.kerberosKeytab && !value.kerberosPrincipal) refuse("kerberosKeytab", "needs kerberosPrincipal");
    if (value.password && !value.user) refuse("password", "needs user");
    const logins = (["kerberosPrincipal", "delegationTokenFile", "password"] as const).filter(
      (key) => value[key],
    );
    if (logins.length > 1) refuse(logins[1]!, `cannot go with ${logins[0]}: choose one way to log in`);
    if (value.delegationTokenFile && value.proxyUser)
      refuse("proxyUser", "cannot go with delegationTokenFile: a token names its user");
  });

export type HdfsConfig = z.output<typeof config>;

export const hdfsFileSystem = defineFileSystem({
  type: "hdfs",
  aliases: ["webhdfs", "swebhdfs"],
  config,
  create: (settings, { log }) =>
    new HdfsFileSystem(async () => (await import("./connect.ts")).connect(settings, log), log),
});
