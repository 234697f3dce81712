/** Starts the real binary: `app.log` through a file channel to each sink, given by its keys. */
export function startAgent(space, sinks) {
  const names = Object.keys(sinks);
  const lines = Object.entries(sinks).flatMap(([name, keys]) => [
    `a.channels.${name}.type = file`,
    `a.channels.${name}.checkpointDir = ${space.at(name, "checkpoint")}`,
    `a.channels.${name}.dataDirs = ${space.at(name, "data")}`,
    ...Object.entries({ type: "hbase", channel: name, table: name, columnFamily: "cf", ...keys }).map(
      ([key, value]) => `a.sinks.${name}.${key} = ${String(value)}`,
    ),
  ]);
  const config = `
a.sources = r
a.channels = ${names.join(" ")}
a.sinks = ${names.join(" ")}
a.sources.r.type = taildir
a.sources.r.channels = ${names.join(" ")}
a.sources.r.positionFile = ${space.at("position.json")}
a.sources.r.filegroups = f
a.sources.r.filegroups.f = ${space.at("app.log")}
${lines.join("\n")}
`;
  return space.run(["agent", "-n", "a", "-f", space.write("a.conf", config)]);
}
