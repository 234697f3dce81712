import type { Outline } from "@millrace/core";

export interface FlowRow {
  readonly kind: "source" | "channel" | "sink";
  readonly name: string;
  readonly text: string;
}

interface Node extends FlowRow {
  readonly children: readonly Node[];
}

/** Draws an agent's flow as a tree from each source, through its channels, to their sinks. */
export function flowRows({ sources, channels, sinks, groups }: Outline): FlowRow[] {
  const labelOf = (kind: string, { name, type }: { name: string; type: string | undefined }) =>
    `${kind} ${name} (${type ?? "no type"})`;
  const sinkNode = (sink: Outline["sinks"][number]): Node => {
    const group = groups.find((candidate) => candidate.sinks.includes(sink.name));
    return {
      kind: "sink",
      name: sink.name,
      text: labelOf("sink", sink) + (group ? `, in ${labelOf("group", group)}` : ""),
      children: [],
    };
  };
  const channelNode = (channel: Outline["channels"][number]): Node => ({
    kind: "channel",
    name: channel.name,
    text: labelOf("channel", channel),
    children: sinks.filter((sink) => sink.channel === channel.name).map(sinkNode),
  });
  const sourceNode = (source: Outline["sources"][number]): Node => ({
    kind: "source",
    name: source.name,
    text: [
      labelOf("source", source),
      ...source.interceptors,
      ...(source.selector ? [`${source.selector} selector`] : []),
    ].join(" → "),
    children: channels.filter(({ name }) => source.channels.includes(name)).map(channelNode),
  });
  return [
    ...sources.map(sourceNode),
    ...channels
      .filter(({ name }) => !sources.some((source) => source.channels.includes(name)))
      .map(channelNode),
    ...sinks.filter(({ channel }) => channel === undefined).map(sinkNode),
  ].flatMap(rowsOf);
}

function rowsOf({ children, ...row }: Node): FlowRow[] {
  const below = children.flatMap((child, index) => {
    const [branch, trunk] = index === children.length - 1 ? ["└─ ", "   "] : ["├─ ", "│  "];
    return rowsOf(child).map((each, depth) => ({
      ...each,
      text: (depth === 0 ? branch : trunk) + each.text,
    }));
  });
  return [row, ...below];
}
