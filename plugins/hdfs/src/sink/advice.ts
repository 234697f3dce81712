import { Template } from "@millrace/escapes";
import type { Config } from "./config.ts";

/** Below these, files are far smaller than one HDFS block, and each costs the NameNode and every query as much. */
const FEW = { events: 10_000, bytes: 1024 * 1024, seconds: 10 };

export function advise(config: Config): Record<string, string | undefined> {
  const tiny = (value: number, least: number, instead: string) =>
    value > 0 && value < least ? `this makes many tiny files; ${instead}` : undefined;
  const isSerializerUnused =
    config["hdfs.fileType"] === "SequenceFile" && config.serializer.definition.type !== "text";
  return {
    "hdfs.rollCount": tiny(config["hdfs.rollCount"], FEW.events, "remove it to roll by size and time"),
    "hdfs.rollSize": tiny(config["hdfs.rollSize"], FEW.bytes, "it counts bytes, and unset it is 128 MiB"),
    "hdfs.rollInterval": tiny(
      config["hdfs.rollInterval"],
      FEW.seconds,
      "it counts seconds, and unset it is 300",
    ),
    "hdfs.path": adviseOnTemplate(config["hdfs.path"].path, config),
    "hdfs.filePrefix": adviseOnTemplate(config["hdfs.filePrefix"], config),
    serializer: isSerializerUnused
      ? "a SequenceFile holds bodies as they are; set hdfs.fileType = DataStream to use this"
      : undefined,
  };
}

function adviseOnTemplate(text: string, config: Config): string | undefined {
  const [unknown] = new Template(text).unknownEscapes;
  if (unknown) return `${unknown} is not an escape sequence and gives nothing; write %% for a %`;
  const isCoarse =
    config["hdfs.round"] &&
    (config["hdfs.roundUnit"].toLowerCase() !== "second" || config["hdfs.roundValue"] >= FEW.seconds);
  const [fine] = (isCoarse ? /%t/ : /%[tcsS]/).exec(text.replaceAll("%%", "")) ?? [];
  return fine && `${fine} makes many tiny files, a new one each ${fine === "%t" ? "millisecond" : "second"}`;
}
