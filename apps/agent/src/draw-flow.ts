import type { Outline } from "@millrace/core";

interface Node {
  readonly label: string;
  readonly children: readonly Node[];
}

/** Draws an agent's flow as a tree from each source, through its channels, to their sinks. */
export function drawFlow({ sources, channels, sinks, groups }: Outline): string[] {
  const labelOf = (kind: string, { name, type }: { name: string; type: string | undefined }) =>
    `${kind} ${name} (${type ?? "no type"})`;
  const sinkNode = (sink: Outline["sinks"][number]): Node => {
    const group = groups.find((candidate) => candidate.sinks.includes(sink.name));
    return { label: labelOf("sink", sink) + (group ? `, in ${labelOf("group", group)}` : ""), children: [] };
  };
  const channelNode = (channel: Outline["channels"][number]): Node => ({
    label: labelOf("channel", channel),
    children: sinks.filter((sink) => sink.channel === channel.name).map(sinkNode),
  });
  const sourceNode = (source: Outline["sources"][number]): Node => ({
    label: [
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
  ].flatMap(linesOf);
}

function linesOf({ label, children }: Node): string[] {
  const below = children.flatMap((child, index) => {
    const [branch, trunk] = index === children.length - 1 ? ["└─ ", "   "] : ["├─ ", "│  "];
    return linesOf(child).map((line, depth) => (depth === 0 ? branch : trunk) + line);
  });
  return [label, ...below];
}
