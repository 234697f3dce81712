import { randomUUID } from "node:crypto";
import { maskUrl } from "@millrace/sql-connector";
import { Arguments, parseArguments } from "../cli/arguments.ts";
import { GENERIC_FLAGS, refused } from "../cli/flags.ts";
import { log } from "../cli/log.ts";
import { runTool, type Tool } from "../cli/tool.ts";
import { JobStore } from "./store.ts";

type FindTool = (name: string) => Promise<Tool>;

const ACTIONS = ["create", "exec", "show", "list", "delete"];
const PASSWORD_FLAGS = ["password", "P", "password-file"];
const SECRET_PROPERTY = /password|secret|token(?!file)|credential(?!s?\.provider)/i;

export function jobTool(findTool: FindTool): Tool {
  return {
    name: "job",
    takesCommand: true,
    flags: {
      create: { value: "NAME", help: "Save the command that follows --" },
      exec: { value: "NAME", help: "Run a job. Flags after -- take the place of its own, this once" },
      show: { value: "NAME", help: "Show a job's flags and its last value" },
      list: { help: "List the jobs" },
      delete: { value: "NAME", help: "Delete a job" },
      "job-dir": { value: "DIR", help: "Where jobs are kept, instead of ~/.local/state/millrace/sql-jobs" },
      ...GENERIC_FLAGS,
      ...refused("jobs are files; create them again, and share their folder with --job-dir", "meta-connect"),
    },
    check(args) {
      args.atMostOne(...ACTIONS);
      if (!ACTIONS.some((action) => args.has(action)))
        throw new Error(`job needs one of --${ACTIONS.join(", --")}`);
    },
    async run(args) {
      const store = new JobStore(args.text("job-dir"));
      if (args.has("list"))
        return print(["Available jobs:", ...(await store.names()).map((name) => `  ${name}`)]);
      const name = args.required(ACTIONS.find((action) => args.has(action))!);
      if (args.has("show")) return show(store, name);
      await store.locked(name, () => {
        if (args.has("delete")) return store.delete(name);
        return (args.has("create") ? create : exec)(store, name, args, findTool);
      });
    },
  };
}

/** The generic flags and properties before `--` count for the command too. */
function commandOf(tool: Tool, words: readonly string[], outer: Arguments): Arguments {
  const flags = Object.fromEntries(Object.entries(outer.flags).filter(([flag]) => flag in GENERIC_FLAGS));
  return new Arguments({ flags, properties: outer.properties }).with(parseArguments(tool, words));
}

async function create(store: JobStore, name: string, args: Arguments, findTool: FindTool): Promise<void> {
  const [toolName, ...words] = args.command;
  if (toolName === undefined || toolName === "job")
    throw new Error("--create needs a command after --, as in: job --create NAME -- import ...");
  const tool = await findTool(toolName);
  const command = commandOf(tool, words, args);
  tool.check?.(command);
  for (const flag of ["connect", "hs2-url"]) {
    const url = command.text(flag) ?? "";
    if (maskUrl(url) !== url)
      throw new Error(`a job stores no password: take it out of --${flag}, and add --password-file`);
  }
  const secret = Object.keys(command.properties).find((key) => SECRET_PROPERTY.test(key));
  if (secret) throw new Error(`a job stores no secret: give -D${secret} with each --exec`);
  if ((await store.names()).includes(name)) throw new Error(`the job ${name} exists; delete it first`);
  const { password, ...flags }: Record<string, string | true> = command.flags;
  if (password !== undefined) {
    flags["P"] = true;
    log.warn("the password is not stored, and each run will ask for it; --password-file avoids that");
  }
  await store.write(name, {
    id: randomUUID(),
    tool: tool.name,
    directory: process.cwd(),
    flags,
    properties: command.properties,
  });
}

async function exec(store: JobStore, name: string, args: Arguments, findTool: FindTool): Promise<void> {
  const job = await store.read(name);
  const tool = await findTool(job.tool);
  const given = commandOf(tool, args.command.slice(args.command[0] === job.tool ? 1 : 0), args);
  const hasPassword = PASSWORD_FLAGS.some((flag) => given.has(flag));
  const flags = Object.entries(job.flags).filter(([flag]) => !hasPassword || !PASSWORD_FLAGS.includes(flag));
  try {
    process.chdir(job.directory);
  } catch {
    log.warn(`the job was created in ${job.directory}, which is gone; its relative paths now start here`);
  }
  await runTool(tool, new Arguments({ ...job, flags: Object.fromEntries(flags) }).with(given), {
    id: job.id,
    async saveLastValue(value) {
      await store.write(name, { ...job, flags: { ...job.flags, "last-value": value } });
      log.info(`Saved the job's last value: ${value}`);
    },
  });
}

async function show(store: JobStore, name: string): Promise<void> {
  const { tool, flags, properties } = await store.read(name);
  // Scripts read the last value by Sqoop's name for it.
  const lines = Object.entries({ ...flags, ...properties }).map(
    ([key, value]) => `${key === "last-value" ? "incremental.last.value" : key} = ${value}`,
  );
  print([`Job: ${name}`, `Tool: ${tool}`, "Options:", "-".repeat(28), ...lines]);
}

function print(lines: readonly string[]): void {
  console.log(lines.join("\n"));
}
