import { mkdirSync, readdirSync, utimesSync } from "node:fs";
import { freePort } from "@millrace/testkit";
import { expect, test } from "vitest";
import { workspace } from "./binary.ts";

async function collector(type = "avro") {
  const space = workspace();
  const port = String(await freePort());
  const config = `a.sources = r\na.channels = c\na.sinks = k\na.channels.c.type = memory
a.sources.r.type = ${type}\na.sources.r.bind = 127.0.0.1\na.sources.r.port = ${port}\na.sources.r.channels = c
a.sinks.k.type = file_roll\na.sinks.k.channel = c\na.sinks.k.sink.directory = out\na.sinks.k.sink.serializer = header_and_text`;
  const agent = space.run(["agent", "-f", space.write("a.conf", config)]);
  await expect.poll(() => agent.stderr).toContain("listening");
  async function send(args, input = "") {
    const client = space.run(["avro-client", ...args]);
    client.child.stdin.end(input);
    return (await client.exited) === 0 ? "sent" : client.stderr;
  }
  const received = () => agent.stop().then(() => String(space.output()));
  return { ...space, port, send, received };
}

test(
  "a file from Windows, standard input and a directory are sent line by line",
  { timeout: 30_000 },
  async () => {
    const { at, write, port, send, received } = await collector();
    const to = ["--conf", "conf", "-H", "127.0.0.1", "-p", port, "-Dflume.root.logger=INFO,console"];
    mkdirSync(at("spool"));
    write("spool/a", "newer\n");
    utimesSync(write("spool/b", "older\n"), 1, 1);
    write("spool/.hidden", "never\n");
    const file = [
      "-F",
      write("in", "\uFEFFone\r\n\r\ntwo"),
      "-R",
      write("headers", "\uFEFF__proto__ = é\r\n"),
    ];
    expect(await send([...to, ...file])).toBe("sent");
    expect(await send(to, "piped\n")).toBe("sent");
    for (let run = 0; run < 2; run++) expect(await send([...to, "--dirname", "spool"])).toBe("sent");
    expect(await received()).toBe(
      "{__proto__=é} one\n{__proto__=é} \n{__proto__=é} two\n{} piped\n{} older\n{} newer\n",
    );
    expect(readdirSync(at("spool")).sort()).toEqual([".hidden", "a.COMPLETED", "b.COMPLETED"]);
  },
);

test(
  "client properties choose the protocol, and a failure is named and renames nothing",
  { timeout: 30_000 },
  async () => {
    const { at, write, port, send, received } = await collector("thrift");
    const properties = write("rpc", `client.type = thrift\nhosts = h1\nhosts.h1 = 127.0.0.1:${port}\n`);
    expect(await send(["-P", properties], "one\n")).toBe("sent");
    expect(await send(["-P", properties, "-F", "missing"])).toContain("no such file");
    expect(await send(["-H", "127.0.0.1"])).toContain("give both --host and --port");
    expect(await received()).toBe("{} one\n");
    mkdirSync(at("spool"));
    write("spool/a", "kept\n");
    expect(await send(["-P", properties, "--dirname", "spool"])).toContain("ECONNREFUSED");
    expect(readdirSync(at("spool"))).toEqual(["a"]);
  },
);
